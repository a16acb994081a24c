"""Kinds of input that miners get wrong, bad arguments, and searches that find nothing."""

import pandas as pd
import pytest

import corrsql
from corrsql.notes import Note
from corrsql.parameters import ALGORITHMS
from tests.notes import noted
from tests.oracle import itemsets_of, rules_of

AB, WIDE = ["a", "b"], [[f"i{number:02}" for number in range(40)]]


def test_support_is_tested_by_one_division(db):
    found = db.baskets([AB] * 7 + [["c"]] * 93).itemsets(min_support=0.07)
    assert itemsets_of(found) == {("a",): 7, ("b",): 7, ("a", "b"): 7, ("c",): 93}


def test_confidence_is_tested_by_one_division(db):
    found = db.baskets([AB] * 3 + [["a"]] + [["c"]] * 6).rules(min_confidence=0.75)
    assert set(rules_of(found)) == {(("a",), ("b",)), (("b",), ("a",))}


def test_repeated_lines_count_once(db):
    found = db.baskets([["a", "a", "b"], ["a", "b", "b", "b"], ["b"]]).itemsets(min_count=1)
    assert itemsets_of(found) == {("a",): 2, ("b",): 3, ("a", "b"): 2}


def test_null_is_no_item_but_its_basket_counts(db):
    found = db.baskets([["a", "b", None], ["a", None], [None], []]).itemsets(min_count=1)
    assert itemsets_of(found) == {("a",): 2, ("b",): 1, ("a", "b"): 1}
    assert found.summary.baskets == 4


def test_the_denominator_is_every_basket(db):
    baskets = db.baskets([AB] * 2 + [["c"]] * 5 + [[]] * 3)
    assert list(baskets.rules(min_count=1).df()["lift"]) == [5, 5]
    nothing = baskets.rules(min_support=0.9).df()
    assert nothing.empty
    assert list(nothing) == list(baskets.rules(min_count=1).df())


def test_equal_values_in_two_columns_stay_apart(db):
    frame = pd.DataFrame({"member": ["Y", "N", "Y"], "coupon": ["N", "Y", "N"]})
    baskets = db.baskets(frame, item=["member", "coupon"])
    found = itemsets_of(baskets.itemsets(min_count=1))
    assert (found["member=Y",], found["coupon=Y",]) == (2, 1)
    assert set(rules_of(baskets.rules(min_count=1, rhs="Coupon"))) == {
        (("member=Y",), ("coupon=N",)),
        (("member=N",), ("coupon=Y",)),
    }


def test_the_default_threshold_needs_three_baskets(db):
    assert itemsets_of(db.baskets([AB] * 2 + [["a"]]).itemsets()) == {("a",): 3}


def test_ties_do_not_depend_on_the_order_of_rows(db):
    baskets = [["f", "e"], ["d", "c"], ["b", "a"]] * 2
    top = [db.baskets(rows).rules(min_count=1, top=3) for rows in (baskets, baskets[::-1])]
    assert top[0].relation.fetchall() == top[1].relation.fetchall()
    assert list(rules_of(top[0])) == [(("a",), ("b",)), (("b",), ("a",)), (("c",), ("d",))]
    assert noted(top[0])["kept_of_found"] == {"top": 3, "found": 6, "grouped": False}


def test_a_rule_no_more_confident_than_a_simpler_one_is_redundant(db):
    baskets = db.baskets([[*AB, "z"]] * 2 + [AB] * 2 + [["a", "z"], ["a"]] + [["b"]] * 4)
    assert (("a", "b"), ("z",)) in rules_of(baskets.rules(min_count=1))
    kept = rules_of(baskets.rules(min_count=1, nonredundant=True))
    assert (("a", "b"), ("z",)) not in kept
    assert (("a",), ("z",)) in kept


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_one_wide_basket(db, algorithm):
    wide = db.baskets(WIDE)
    assert len(wide.itemsets(min_count=1, kind="closed", algorithm=algorithm)) == 1
    assert len(wide.itemsets(min_count=1, max_len=3, algorithm=algorithm)) == 10_700
    with pytest.raises(corrsql.LimitError, match=r"level 1.*max_len.*closed.*max_itemsets"):
        wide.itemsets(min_count=1, algorithm=algorithm)


def test_closed_sets_of_blocks_of_twins_do_not_multiply(db):
    blocks = [[f"{block}-{twin}" for twin in range(30)] for block in range(8)]
    baskets = [[item for block in blocks if block is not gap for item in block] for gap in blocks]
    assert len(db.baskets(baskets).itemsets(min_count=1, kind="closed")) == 2**8 - 2


def test_the_limit_is_exact_and_can_be_raised(db):
    baskets = db.baskets([list("abcde"), ["a"]])
    assert len(baskets.itemsets(min_count=1, max_itemsets=31)) == 31
    with pytest.raises(corrsql.LimitError):
        baskets.itemsets(min_count=1, max_itemsets=30)
    with pytest.raises(corrsql.LimitError, match="min_confidence"):
        baskets.rules(min_count=1, max_itemsets=100)


def test_dense_data_at_a_low_support_is_refused_early(db, data):
    with pytest.raises(corrsql.LimitError, match=r"level [123]:"):
        db.baskets(data / "fimi" / "connect.dat", layout="lines").itemsets(min_support=0.05)


def test_a_rare_right_side_narrows_a_search_that_would_explode(db):
    baskets = db.baskets(WIDE * 3 + [["i00", "i01", "rare"]] * 2)
    with pytest.raises(corrsql.LimitError):
        baskets.rules(min_count=2)
    assert rules_of(baskets.rules(min_count=2, rhs="rare")) == {
        (left, ("rare",)): (2, 5, 2) for left in [("i00",), ("i01",), ("i00", "i01")]
    }
    assert len(baskets.itemsets(min_count=2, contains="rare")) == 4


def test_rows_without_a_basket_are_left_out_and_counted(db):
    frame = pd.DataFrame({"id": ["x", None, None], "thing": ["a", "a", "b"]})
    found = db.baskets(frame, basket="id", item="thing").itemsets(min_count=1)
    assert (itemsets_of(found), found.summary.rows_left_out) == ({("a",): 1}, 2)


def test_items_that_differ_in_case_stay_apart_with_a_warning(db):
    with pytest.warns(corrsql.DataWarning, match="'Tea' and 'tea'"):
        assert len(db.baskets([["Tea"], ["tea"]]).itemsets(min_count=1)) == 2


@pytest.mark.parametrize(
    ("verb", "arguments", "message"),
    [
        ("itemsets", {"min_support": 5}, "For 5%, pass 0.05"),
        ("itemsets", {"min_support": float("nan")}, "from 0 to 1"),
        ("itemsets", {"min_count": 0.5}, "whole number"),
        ("itemsets", {"kind": "close"}, "Did you mean 'closed'"),
        ("itemsets", {"algorithm": "fp"}, "'apriori_hybrid'"),
        ("itemsets", {"contains": "tee"}, "no item 'tee'.*'tea'"),
        ("itemsets", {"contains": ["tea", "milk"], "max_len": 1}, "max_len is 1"),
        ("rules", {"min_confidence": -1}, "from 0 to 1"),
        ("rules", {"max_len": 1}, "at least 2"),
        ("rules", {"rhs": []}, "cannot be empty"),
    ],
)
def test_a_bad_argument_names_the_remedy(db, verb, arguments, message):
    with pytest.raises(corrsql.InputError, match=message):
        getattr(db.baskets([["tea", "milk"]]), verb)(**arguments)


@pytest.mark.parametrize(
    ("weights", "held"), [([1, 2], "1 and 2"), ([1.5, 1.5], "1.5"), ([-1, -1], "-1")]
)
def test_a_bad_weight_names_its_basket(db, weights, held):
    frame = pd.DataFrame({"id": ["x", "x"], "thing": AB, "times": weights})
    with pytest.raises(corrsql.InputError, match=f"basket 'x' has {held}"):
        db.baskets(frame, basket="id", item="thing", weight="times").itemsets()


def test_no_rows_is_an_error_that_names_the_condition(db, connection):
    connection.execute("CREATE TABLE sales AS SELECT 1 AS id, 'a' AS thing")
    with pytest.raises(corrsql.InputError, match="id > 1"):
        db.baskets("sales", basket="id", item="thing", where="id > 1").itemsets()


@pytest.mark.parametrize(
    ("verb", "arguments", "kind", "facts"),
    [
        (
            "itemsets",
            {"min_support": 0.9},
            "nothing_frequent",
            {"best": Note("commonest_item", among=None), "items": ["c"], "count": 6},
        ),
        ("itemsets", {"contains": ["a", "c"]}, "none_contain", {}),
        (
            "rules",
            {"min_support": 0.3},
            "nothing_frequent",
            {"best": Note("commonest_pair", among=None), "items": AB, "count": 2},
        ),
        (
            "rules",
            {"min_count": 1, "min_confidence": 0.9},
            "none_confident",
            {"best": pytest.approx(2 / 3)},
        ),
    ],
)
def test_an_empty_result_says_why(db, verb, arguments, kind, facts):
    found = getattr(db.baskets([AB] * 2 + [["a"], ["b"]] + [["c"]] * 6), verb)(**arguments)
    assert len(found) == 0
    told = noted(found)[kind]
    assert {name: told[name] for name in facts} == facts


def test_an_empty_search_by_groups_names_the_nearest_miss(db):
    frame = pd.DataFrame({"store": [1, 2, 2, 2, 2], "items": [AB] + [["c", "d"]] * 4})
    found = db.baskets(frame, item="items").rules(by="store", min_count=5)
    nearest = noted(found)["nothing_frequent"]
    assert (nearest["items"], nearest["count"], nearest["grouped"]) == (["c", "d"], 4, True)


def test_a_refusal_by_groups_blames_the_small_group(db):
    frame = pd.DataFrame({"store": [1] + [2] * 500, "items": WIDE + [AB] * 500})
    with pytest.raises(
        corrsql.LimitError, match="smallest group, an itemset needs a count of only 1"
    ):
        db.baskets(frame, item="items").itemsets(min_support=0.5, by="store")


@pytest.mark.parametrize(("sort", "message"), [("PRR", "'relative_risk'"), ("value", "sort the")])
def test_a_familiar_name_for_a_measure_gets_a_pointer(db, sort, message):
    with pytest.raises(corrsql.InputError, match=message):
        db.baskets([AB]).rules(sort=sort)
