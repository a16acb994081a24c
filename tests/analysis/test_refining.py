import duckdb
import pandas as pd
import pytest

import corrsql
from tests.notes import noted
from tests.shops import random_shop

SHOP, NEXT = random_shop(21), random_shop(22, baskets=300)
COLUMNS = {"basket": "invoice", "item": "product"}


def assert_rows(result, frame):
    assert len(frame)
    pd.testing.assert_frame_equal(result.df(), frame.reset_index(drop=True))


@pytest.mark.parametrize("in_order", [True, False])
@pytest.mark.parametrize("verb", ["rules", "pairs", "itemsets"])
def test_refining_equals_pandas(db, connection, verb, in_order):
    connection.execute(f"SET preserve_insertion_order = {in_order}")
    fresh = getattr(db.baskets(SHOP, **COLUMNS), verb)(min_count=20, by="store")
    fresh.save("all")
    rows = fresh.df()
    group = rows["store"].factorize(use_na_sentinel=False)[0]
    for result in (fresh, db.result("all")):
        assert_rows(result.filter("count % 2 = 0 -- even"), rows[rows["count"] % 2 == 0])
        assert_rows(result.top(2), rows.groupby(group).head(2))
        order = rows.assign(group=group).sort_values(["group", "support"], kind="stable").index
        assert_rows(result.sort("SUPPORT", ascending=True), rows.loc[order])
        assert_rows(result.sort("store"), rows.sort_values("store", ascending=False, kind="stable"))
        assert type(result.top(10**30)) is type(fresh)
        assert_rows(result, rows)
    assert "filter" not in fresh.summary.parameters


def test_refined_rules_keep_their_strata_and_every_use(db, tmp_path):
    fresh = db.baskets(SHOP, **COLUMNS).rules(0.1, max_len=3, stratify="store")
    fresh.save("all")
    for number, rules in enumerate((fresh, db.result("all"))):
        few = rules.filter("len(lhs) = 1 AND lift > 1").sort("adjusted_lift").top(4)
        few.save(f"few{number}")
        rows = few.df()
        tables = pd.concat([fresh.strata(row.lhs, row.rhs).df() for row in rows.itertuples()])
        for result in (few, db.result(f"few{number}")):
            assert_rows(result.strata(), tables)
            assert_rows(result.strata(top=1), tables.head(4))
            assert list(result.score(NEXT).df()["lhs"]) == list(rows["lhs"])
            assert result.recommend([rows.lhs[0]]).df()["score"][0] == rows.adjusted_lift[0]
            assert len(result.changes(rules)) == len(rules.changes(result)) == 0
        assert noted(few)["refined"] == {"rows": len(fresh)}
    assert few.plot("strata").to_dict()
    assert len(few.filter("FALSE").strata()) == 0
    sets = db.baskets(SHOP, **COLUMNS).itemsets(0.1).sort("itemset")
    assert sets.plot().data["value"].tolist() == sets.df()["count"].head(25).tolist()


def test_a_condition_is_not_handed_on(db, tmp_path):
    rules = db.baskets(SHOP, **COLUMNS).pairs().filter("lhs <> 'Mrs Secret'").top(3)
    assert "Mrs Secret" in repr(rules)
    rules.save("few")
    db.publish(tmp_path / "copy")
    runs = duckdb.read_parquet(str(tmp_path / "copy" / "corrsql_runs.parquet")).fetchall()
    rules.export(tmp_path / "page.html")
    assert "Secret" not in str(runs) + (tmp_path / "page.html").read_text()


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("lfit > 2", "The columns are 'lhs'"),
        ("lift >", "filter must be one SQL condition"),
        ("TRUE) OR (TRUE", "filter must be one SQL condition"),
        ("TRUE; DROP TABLE mine", "filter must be one SQL condition"),
        ("lift", "not true or false"),
        ("lhs = 'p1'", "list_contains"),
        ("CAST(lhs[1] AS INTEGER) > 1", "fails on some of the rows"),
        (None, "filter must be one SQL condition"),
    ],
)
def test_a_bad_condition_leaves_an_open_transaction_whole(db, connection, condition, message):
    rules = db.baskets(SHOP, **COLUMNS).rules(0.1)
    connection.execute("BEGIN; CREATE TABLE mine AS SELECT 'p1' AS item")
    with pytest.raises(corrsql.InputError, match=message):
        rules.filter(condition)
    assert set(rules.filter("lhs[1] IN (FROM mine)").df()["lhs"].str[0]) == {"p1"}
    connection.commit()
    assert connection.sql("FROM mine").fetchall() == [("p1",)]


def test_bad_arguments(db):
    rules = db.baskets(SHOP, **COLUMNS).rules(0.1)
    with pytest.raises(corrsql.InputError, match="Did you mean 'lift'"):
        rules.sort("lfit")
    with pytest.raises(corrsql.InputError, match="True or False"):
        rules.sort("lift", "desc")
    with pytest.raises(corrsql.InputError, match="at least 1"):
        rules.top(0)
