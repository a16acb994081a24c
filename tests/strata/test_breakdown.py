"""A rule's lift is its adjusted lift times all its factors, wherever the rule is kept."""

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import corrsql
from corrsql.cli.app import assembled
from corrsql.synthetic.shop import shop
from tests.shops import random_shop

COLUMNS = {"basket": "invoice", "item": "product"}


def keyed(result, by=()):
    frame = result.df()
    return frame.set_index(frame[[*by, "lhs", "rhs"]].map(str).agg(" ".join, axis=1))


def assert_multiplies(rules, by=()):
    rows, factors = keyed(rules, by), keyed(rules.breakdown(), by)
    assert list(factors) == [*by, "lhs", "rhs", "cause", "factor"]
    assert len(rows)
    assert list(factors.index.unique()) == list(rows.index)
    of_rules = factors.groupby(level=0, sort=False)
    assert (of_rules.cause.nunique() == of_rules.size()).all()
    assert np.allclose(rows.adjusted_lift * of_rules.factor.prod(), rows.lift, rtol=1e-6)


@pytest.fixture(scope="module")
def demo():
    with corrsql.connect() as db:
        yield db, db.baskets(shop()["sales"], **COLUMNS)


@pytest.fixture(scope="module")
def rules(demo):
    return demo[1].rules(0.01, max_len=3, stratify="auto")


@pytest.fixture(scope="module")
def findings(demo):
    return demo[1].findings()


def test_rules_of_two_and_three_items(rules):
    assert set(rules.df().lhs.map(len) + rules.df().rhs.map(len)) == {2, 3}
    assert_multiplies(rules)


@pytest.mark.parametrize("stratify", ["auto", "store", ["store", "basket_size"]], ids=str)
@pytest.mark.parametrize(
    ("weight", "by"), [(None, []), ("times", []), ("times", ["season"])], ids=str
)
def test_pairs_with_weights_and_groups(db, stratify, weight, by):
    baskets = db.baskets(random_shop(1), **COLUMNS, weight=weight)
    pairs = baskets.pairs(top=8, by=by or None, stratify=stratify)
    assert_multiplies(pairs, by)
    pairs.save("pairs")
    pd.testing.assert_frame_equal(db.result("pairs").breakdown().df(), pairs.breakdown().df())


def test_negative_pairs(demo):
    assert_multiplies(demo[1].pairs(top=10, direction="negative", stratify="auto"))


def test_named_strata_are_one_cause(demo):
    assert set(demo[1].pairs(stratify="store").breakdown().df().cause) == {"store"}


def test_a_confounded_rule_is_explained_by_its_greatest_factor(rules):
    rows = keyed(rules).query("explained_by.notna() and lift > 1 and verdict != 'mixed'")
    factors = keyed(rules.breakdown()).sort_values("factor", ascending=False, kind="stable")
    assert rows.explained_by.nunique() > 2
    assert rows.explained_by.equals(factors.groupby(level=0).cause.first()[rows.index])


@pytest.mark.parametrize("is_saved", [False, True])
def test_a_refined_result_keeps_the_factors_of_its_rules(demo, rules, is_saved):
    whole = keyed(rules.breakdown())
    if is_saved:
        rules.save("rules", replace=True)
        rules = demo[0].result("rules")
        pd.testing.assert_frame_equal(keyed(rules.breakdown()), whole)
    refined = rules.filter("count < 200").sort("count", True).top(15)
    assert_multiplies(refined)
    refined.save("refined", replace=True)
    for each in refined, demo[0].result("refined"):
        pd.testing.assert_frame_equal(keyed(each.breakdown()), whole.loc[keyed(refined).index])


def test_rules_are_chosen_by_their_sides_or_their_place(rules):
    whole = keyed(rules.breakdown())
    pd.testing.assert_frame_equal(keyed(rules.breakdown(top=2)), whole.loc[keyed(rules).index[:2]])
    one = keyed(rules.breakdown("ice cream", "sorbet"))
    assert one.index.nunique() == 1
    assert one.cause.iloc[0] == "store"
    pd.testing.assert_frame_equal(one, whole.loc[one.index[:1]])
    with pytest.raises(corrsql.InputError):
        rules.breakdown("ice cream", "caviar")


def test_unchecked_rules_have_no_breakdown(demo):
    with pytest.raises(corrsql.InputError, match="stratify"):
        demo[1].pairs().breakdown()


def test_findings_keep_the_factors_of_what_they_set_aside(demo, findings):
    assert_multiplies(findings)
    findings.save("findings", replace=True)
    tempting = [note.facts for note in findings.output.record.notes if note.kind == "tempting"]
    assert tempting
    for result in findings, findings.top(2), demo[0].result("findings"):
        for rule in tempting:
            factors = result.breakdown(list(rule["lhs"]), list(rule["rhs"])).df()
            assert rule["adjusted_lift"] * factors.factor.prod() == pytest.approx(rule["lift"])
            assert rule["factors"][0] == ([factors.cause[0]], factors.factor[0])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    with corrsql.connect(folder / "shop.duckdb") as db:
        db.baskets(shop()["sales"], **COLUMNS).findings().save("best")
        db.publish(folder / "copy.duckdb")
    return folder


def test_a_published_copy_has_the_same_factors(folder, findings):
    with corrsql.connect(folder / "copy.duckdb") as copy:
        best = copy.result("best")
        assert_multiplies(best)
        for sides in (), ("sorbet", "ice cream"):
            pd.testing.assert_frame_equal(
                best.breakdown(*sides).df(), findings.breakdown(*sides).df()
            )


@pytest.mark.parametrize(
    ("options", "arguments"),
    [([], {}), (["--top", "2"], {"top": 2}), (["--lhs", "gin"], {"lhs": "gin"})],
)
def test_the_command_equals_the_method(folder, tmp_path, options, arguments):
    database, found, expected = folder / "shop.duckdb", tmp_path / "a.csv", tmp_path / "b.csv"
    outcome = CliRunner().invoke(
        assembled(), ["breakdown", "best", *options, "--db", str(database), "-o", str(found)]
    )
    assert outcome.exit_code == 0, outcome.exception
    with corrsql.connect(database, read_only=True) as db:
        factors = db.result("best").breakdown(**arguments)
        assert len(factors)
        factors.export(expected)
    assert found.read_text() == expected.read_text()
