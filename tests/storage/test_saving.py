import gzip
import hashlib
import json
import shutil
from pathlib import Path

import duckdb
import pytest
from pandas.testing import assert_frame_equal

import corrsql
from corrsql import InputError
from tests.made import checked_rules, hostile_baskets, made
from tests.storage.fixtures.make_release import contents

BASKETS = [["bread", "milk"]] * 5 + [["bread", "jam", "milk"]] * 3 + [["tea"]] * 2


@pytest.fixture
def rules(db):
    return db.baskets(BASKETS).rules(measures=["odds_ratio"])


def tables(connection):
    query = "SELECT table_name FROM duckdb_tables() WHERE NOT temporary ORDER BY 1"
    return [name for (name,) in connection.sql(query).fetchall()]


def test_a_save_makes_two_plain_tables(rules, connection):
    rules.save("weekly")
    assert tables(connection) == ["corrsql_runs", "weekly", "weekly_items"]
    assert not any("[" in str(kind) for kind in connection.table("weekly").types)
    identity = hashlib.md5(b'[["bread","milk"],["jam"]]').hexdigest()[:16]
    row = connection.sql(f"SELECT lhs, rhs, count FROM weekly WHERE id = '{identity}'").fetchall()
    assert row == [("{bread, milk}", "{jam}", 3)]
    items = connection.sql(f"SELECT side, item FROM weekly_items WHERE id = '{identity}'")
    assert sorted(items.fetchall()) == [("lhs", "bread"), ("lhs", "milk"), ("rhs", "jam")]


def test_the_id_depends_on_the_sides_alone(db, connection):
    made(db, "SELECT [9, 10] AS lhs, [1] AS rhs UNION ALL SELECT [2], [3]", "rules").save("a")
    made(db, "SELECT ['10', '9'] AS lhs, ['1'] AS rhs", "rules").save("b")
    made(db, "SELECT 2 AS lhs, 3 AS rhs", "pairs").save("c")
    first, rest = (
        connection.sql(f"SELECT id FROM {t}").fetchall() for t in ("a", "(FROM b UNION ALL FROM c)")
    )
    assert first == rest
    assert len(set(first)) == 2


def test_the_run_is_recorded_and_every_column_explained(rules, connection):
    rules.save("weekly")
    (run,) = connection.sql("FROM corrsql_runs").df().to_dict("records")
    assert (run["name"], run["kind"], run["n"], run["format_version"]) == ("weekly", "rules", 10, 1)
    assert run["corrsql_version"] == corrsql.__version__
    assert json.loads(run["parameters"])["min_support"] == 0.01
    bare = (
        "FROM duckdb_columns() WHERE database_name = 'memory' AND NOT internal AND comment IS NULL"
    )
    assert connection.sql(bare).fetchall() == []


@pytest.mark.parametrize("name", ["weekly", 'a "b".c {{ d }}', "select", "x'; DROP TABLE y; --"])
def test_a_result_comes_back_whole(db, name):
    rules = hostile_baskets(db).rules(measures=["odds_ratio"])
    rules.save(name)
    back = db.result(name.upper())
    assert_frame_equal(back.df(), rules.df())
    assert (back.summary, back.sql, str(back)) == (rules.summary, rules.sql, str(rules))


@pytest.mark.parametrize(
    ("kind", "by", "select"),
    [
        ("itemsets", (), "SELECT [9, 10] AS itemset, 1 / 0 AS lift"),
        ("itemsets", (), "SELECT [DATE '2020-01-02'] AS itemset"),
        ("itemsets", (), "SELECT [1.50, 2.25] AS itemset WHERE false"),
        ("pairs", (), "SELECT 7 AS lhs, 9 AS rhs"),
        ("rules", ("id",), "SELECT unnest([2, NULL, 1]) AS id, ['a'] AS lhs, ['b', 'c'] AS rhs"),
        ("table", (), "SELECT 1 AS id, ['x, y', NULL] AS names, {'a': 1} AS nested"),
        ("table", (), "SELECT unnest([['a'], NULL]) AS lhs, ['b'] AS rhs"),
    ],
)
def test_types_and_groups_come_back(db, kind, by, select):
    result = made(db, select, kind, by=by)
    result.save("kept")
    back = db.result("kept")
    assert back.relation.description == result.relation.description
    assert back.relation.fetchall() == result.relation.fetchall()
    assert back.output.by == by


def test_items_are_not_repeated_from_group_to_group(db, connection):
    select = "SELECT unnest(['N', 'S']) AS store, ['a', 'b'] AS itemset"
    made(db, select, "itemsets", by=("store",)).save("kept")
    assert connection.sql("SELECT item FROM kept_items ORDER BY 1").fetchall() == [("a",), ("b",)]


def test_strata_are_saved_and_go_with_their_result(db, connection, rules):
    checked = checked_rules(db)
    checked.save("weekly")
    assert len(connection.sql("FROM weekly JOIN weekly_strata USING (id)")) == 120
    before, after = (
        connection.sql(f"FROM {result._extras()['strata']}").fetchall()
        for result in (checked, db.result("weekly"))
    )
    assert after == before
    rules.save("weekly", replace=True)
    assert tables(connection) == ["corrsql_runs", "weekly", "weekly_items"]


@pytest.mark.parametrize("verb", ["rules", "pairs"])
def test_mined_groups_and_strata_come_back_and_can_be_drawn(db, verb):
    sales = """SELECT i % 2 AS id, i % 3 AS shift, unnest([9, 10 + i % 5, 20 + i % 5]) AS code, i
        FROM range(90) AS t(i)"""
    mined = getattr(db.baskets(sales, basket="i", item="code"), verb)(by="id", stratify="shift")
    mined.save("weekly")
    back = db.result("weekly")
    assert_frame_equal(back.df(), mined.df())
    assert_frame_equal(back.strata().df(), mined.strata().df())
    assert (
        back.plot("strata", group=1).to_dict()["datasets"]
        == mined.plot("strata", group=1).to_dict()["datasets"]
    )


def test_replacing_must_be_asked_for_and_leaves_a_loaded_result(db, connection, rules):
    rules.save("weekly")
    loaded, fewer = db.result("weekly"), db.baskets(BASKETS).rules(top=1)
    with pytest.raises(InputError, match="replace=True"):
        fewer.save("WEEKLY")
    fewer.save("WEEKLY", replace=True)
    assert len(db.result("weekly")) == len(connection.table("corrsql_runs")) == 1
    assert_frame_equal(loaded.df(), rules.df())


@pytest.mark.parametrize(
    "theirs",
    [
        "CREATE TABLE Mine AS SELECT 1",
        "CREATE TABLE mine_items AS SELECT 1",
        "CREATE VIEW mine AS SELECT 1",
        "ALTER TABLE weekly RENAME TO mine",
        "CREATE OR REPLACE TABLE corrsql_runs AS SELECT 1",
    ],
)
def test_only_what_corrsql_saved_is_replaced(connection, rules, theirs):
    rules.save("weekly")
    connection.execute(theirs)
    before = tables(connection)
    with pytest.raises(InputError, match="did not"):
        rules.save("mine", replace=True)
    assert tables(connection) == before


def test_a_table_made_anew_is_the_users(db, connection, rules):
    rules.save("weekly")
    connection.execute("CREATE OR REPLACE TABLE weekly AS SELECT 42")
    with pytest.raises(InputError, match="will not replace"):
        rules.save("weekly", replace=True)
    with pytest.raises(InputError, match="dropped or replaced"):
        db.result("weekly")
    assert connection.table("weekly").fetchall() == [(42,)]


def test_one_result_cannot_take_anothers_table(rules):
    rules.save("weekly")
    with pytest.raises(InputError, match="will not replace"):
        rules.save("weekly_items", replace=True)


def test_a_temporary_table_hides_nothing(db, connection, rules):
    connection.execute("CREATE TEMPORARY TABLE weekly AS SELECT 42")
    rules.save("weekly")
    rules.save("weekly", replace=True)
    assert len(db.result("weekly")) == len(rules)
    assert connection.sql("FROM weekly").fetchall() == [(42,)]


def test_a_save_joins_the_callers_transaction(connection, rules):
    connection.begin()
    rules.save("weekly")
    connection.rollback()
    assert tables(connection) == []


@pytest.mark.parametrize("name", ["", None, "corrsql_runs"])
def test_a_bad_name_is_refused(rules, name):
    with pytest.raises(InputError, match="a name of its own"):
        rules.save(name)


def test_an_unknown_result_shows_the_choices(db, rules):
    rules.save("weekly")
    with pytest.raises(InputError, match="Did you mean 'weekly'"):
        db.result("weakly")


def test_a_newer_format_is_neither_read_nor_replaced(db, connection, rules):
    rules.save("weekly")
    connection.execute("UPDATE corrsql_runs SET format_version = 2")
    for attempt in (lambda: db.result("weekly"), lambda: rules.save("weekly", replace=True)):
        with pytest.raises(InputError, match="Upgrade corrsql"):
            attempt()


def test_a_read_only_database_says_so(tmp_path):
    duckdb.connect(tmp_path / "shop.duckdb").close()
    db = corrsql.connect(tmp_path / "shop.duckdb", read_only=True)
    with db, pytest.raises(InputError, match="read-only"):
        db.baskets(BASKETS).rules().save("weekly")


def test_format_1_still_opens(tmp_path):
    file = shutil.copy(Path(__file__).parent / "fixtures" / "format_1.duckdb", tmp_path)
    with duckdb.connect(file) as connection, corrsql.connect(connection) as db:
        rules = db.result("weekly")
        assert rules.df()[["store", "lhs", "rhs", "count", "n"]].values.tolist() == [
            ["North", ["milk"], ["bread"], 2, 4],
            ["North", ["bread"], ["milk"], 2, 4],
            ["South", ["café"], ['jam, "red"'], 2, 3],
            ["South", ['jam, "red"'], ["café"], 2, 3],
        ]
        assert (rules.summary.baskets, rules.summary.parameters["min_count"]) == (7, 2)
        assert db.result("codes").df().itemset.tolist() == [[9], [9, 10], [10]]
        for name in ("weekly", "codes"):
            db.result(name).save("again", replace=True)
            assert connection.table("again").fetchall() == connection.table(name).fetchall()


@pytest.mark.parametrize("version", ["0.1.0", "0.2.0"])
def test_what_each_release_saved_opens_whole(tmp_path, version):
    saved = Path(__file__).parent / "fixtures" / f"saved_by_{version}"
    file = tmp_path / "saved.duckdb"
    file.write_bytes(gzip.decompress(Path(f"{saved}.duckdb.gz").read_bytes()))
    with corrsql.connect(file) as db:
        for name, expected in json.loads(Path(f"{saved}.json").read_text()).items():
            assert contents(db.result(name)) == expected
            db.result(name).save("again", replace=True)
            assert contents(db.result("again")) == expected
            db.result(name).export(tmp_path / "page.html")
        assert len(db.publish(tmp_path / "copy.duckdb")) > 5
