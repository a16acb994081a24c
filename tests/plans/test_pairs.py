import random
import warnings

import pandas as pd
import pytest

from corrsql import DataWarning, InputError, LimitError
from corrsql.measures import MEASURES
from tests.notes import noted
from tests.oracle import random_baskets
from tests.plans import brute

pytestmark = pytest.mark.filterwarnings("ignore::corrsql.DataWarning")

CHECKED = [
    *("likelihood_ratio", "leverage", "bcpnn", "scwcc", "lift", "two_way_support", "scws", "bond"),
    *("phi", "chi_square", "odds_ratio", "conviction", "added_value", "fisher_p"),
]


def rows(result, *columns):
    return result.relation.select(*(columns or ("lhs", "rhs"))).fetchall()


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("seed", "name"), list(enumerate(CHECKED)))
def test_top_and_threshold_equal_brute_force(db, seed, name, sign):
    baskets, _ = random_baskets(seed)
    measure, direction = MEASURES[name], "positive" if sign > 0 else "negative"
    tables = brute.tables(baskets, sign)
    scores = {
        pair: brute.score(name, count, margins, len(baskets))
        for pair, (count, *margins) in tables.items()
        if pair[0] < pair[1] or not measure.symmetric
    }
    turn = {"higher": sign, "lower": -1, "further": 1}[measure.better]
    opened = db.baskets(baskets)

    top = opened.pairs(name, top=4, direction=direction)
    best = sorted(scores.values(), key=lambda value: -turn * value)[:4]
    assert list(top.df()[name]) == pytest.approx(best)
    for lhs, rhs, *counts in rows(top, "lhs", "rhs", "count", "lhs_count", "rhs_count"):
        assert tuple(counts) == tables[lhs, rhs]

    least = brute.between([turn * value for value in scores.values()], 6)
    passing = opened.pairs(name, threshold=turn * least, direction=direction)
    assert sorted(rows(passing)) == sorted(p for p in scores if turn * scores[p] >= least)


@pytest.mark.parametrize("direction", ["positive", "negative"])
def test_pruning_changes_no_row_under_any_measure(db, direction):
    opened = db.baskets(random_baskets(5)[0])
    for name in MEASURES.keys() - set(CHECKED):
        everything = opened.pairs(name, top=None, direction=direction)
        assert rows(opened.pairs(name, top=3, direction=direction)) == rows(everything)[:3], name


@pytest.mark.parametrize("sign", [1, -1])
def test_roles_and_partners(db, sign):
    baskets, _ = random_baskets(5)
    direction, items = "positive" if sign > 0 else "negative", sorted(set().union(*baskets))
    scores = {
        pair: (
            -sign * round(brute.score("phi", count, margins, len(baskets)), 12),
            -count / margins[0],
        )
        for pair, (count, *margins) in brute.tables(baskets, sign).items()
    }
    ranked = sorted(scores, key=lambda pair: (scores[pair], pair))
    opened = db.baskets(baskets)

    for left, right in [(items[:5], None), (None, items[3:9]), (items[4:20], items[:10])]:
        allowed = [p for p in ranked if p[0] in (left or items) and p[1] in (right or items)]
        once = [p for p in allowed if p[0] < p[1] or p[::-1] not in allowed]
        assert (
            rows(opened.pairs("phi", top=7, direction=direction, lhs=left, rhs=right)) == once[:7]
        )

    partners = [p for item in items for p in [q for q in ranked if q[0] == item][:3]]
    found = opened.pairs("phi", per_item=3, direction=direction)
    assert rows(found) == [pair for pair in ranked if pair in partners]
    assert len(found) > 100


@pytest.mark.parametrize(
    "options",
    [{"top": 5}, {"top": 5, "direction": "negative"}, {"alpha": 0.2}, {"per_item": 1, "top": 4}],
)
def test_groups_and_weights(db, stores, options):
    by_store = {f"store {seed}": random_baskets(seed)[0] for seed in (1, 2, 5)}
    together = stores(by_store, lambda number: number % 4, weight="times")
    found = together.pairs(by="store", **options).df()
    assert len(found) > 3
    for store, baskets in by_store.items():
        repeated = [basket for number, basket in enumerate(baskets) for _ in range(number % 4)]
        own = found[found.store == store].drop(columns="store")
        assert (
            own.to_numpy().tolist()
            == db.baskets(repeated).pairs(**options).df().to_numpy().tolist()
        )


def test_min_count_holds_in_both_directions(db):
    baskets, _ = random_baskets(5)
    for sign, direction in [(1, "positive"), (-1, "negative")]:
        found = db.baskets(baskets).pairs(top=None, min_count=2, direction=direction)
        tables = brute.tables(baskets, sign)
        assert set(rows(found)) == {p for p in tables if p[0] < p[1] and tables[p][0] >= 2}


def test_pairs_that_never_meet(db):
    found = db.baskets([["a"]] * 5 + [["b"]] * 5).pairs("phi", direction="negative")
    assert rows(found, "lhs", "rhs", "count", "phi") == [("a", "b", 0, -1)]


def test_ties_are_broken_by_the_items(db):
    baskets = [["a", "b"], ["d", "c"], ["e", "f"]] * 2
    for seed in range(3):
        random.Random(seed).shuffle(baskets)
        found = db.baskets(baskets).pairs(top=2)
        assert rows(found) == [("a", "b"), ("c", "d")]
    assert noted(found)["kept_top"] == {"top": 2, "grouped": False}


def test_a_threshold_includes_equality(db):
    opened = db.baskets([["a", "b"]] * 3 + [["a"], ["b"], ["b"]] + [["c"]] * 4)
    assert rows(opened.pairs("leverage", threshold=0.1)) == [("a", "b")]


def test_values_of_a_single_valued_column_are_no_pair(db):
    reports = pd.DataFrame(
        {"id": [1, 1, 2, 3, 4, 5], "sex": list("ffmmfm"), "drug": list("xyzzxy")}
    )
    opened = db.baskets(reports, basket="id", item=["sex", "drug"])
    found = rows(opened.pairs(direction="negative"))
    assert ("drug=x", "drug=z") in found
    assert ("sex=f", "sex=m") not in found
    assert opened.pairs(alpha=0.5).summary.parameters["hypotheses"] == 9


def test_own_measure(db):
    baskets, _ = random_baskets(5)
    found = db.baskets(baskets).pairs({"lift_of_mine": "count / expected"}, top=5, min_count=3)
    tables = brute.tables(baskets, 1).values()
    lifts = [count * len(baskets) / (a * b) for count, a, b in tables if count >= 3]
    assert list(found.df().lift_of_mine) == pytest.approx(sorted(lifts, reverse=True)[:5])


def test_no_rows_come_with_a_reason(db):
    for baskets in ([["a"], ["b"]], [["a"]], [[], []]):
        found = db.baskets(baskets).pairs()
        assert len(found) == 0
        assert noted(found)["no_pairs"]["often"] == "more"
    assert list(found.df().columns)[:3] == ["lhs", "rhs", "count"]


def test_a_measure_that_favours_coincidences_is_warned_of(db):
    opened = db.baskets([["a", "b"], ["c"]])
    with pytest.warns(DataWarning, match="lift favours coincidences") as caught:
        opened.pairs("lift")
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        opened.pairs("lift", min_count=3)
        opened.pairs("bcpnn")


@pytest.mark.parametrize(
    "options",
    [
        {"direction": "up"},
        {"top": 0},
        {"threshold": "high"},
        {"threshold": float("nan")},
        {"per_item": -1},
        {"lhs": []},
        {"rhs": "nothing"},
    ],
)
def test_bad_arguments(db, options):
    with pytest.raises(InputError, match=f"{next(iter(options))}|no item"):
        db.baskets([["a", "b"]]).pairs(**options)


def test_runaway_searches_are_refused(db):
    with pytest.raises(LimitError, match="max_itemsets"):
        db.baskets([list(range(50_000)), []]).pairs()
    with pytest.raises(LimitError, match="More than 20 rows"):
        db.baskets([list(range(10)), []]).pairs(top=None, max_itemsets=20)


def test_the_most_negative_pair_in_groceries(groceries):
    best = groceries.pairs(direction="negative").df().iloc[0]
    assert list(best[["lhs", "rhs", "count"]]) == ["canned beer", "whole milk", 87]
    assert best.likelihood_ratio == pytest.approx(-38.5069, abs=1e-4)


def test_products_against_events(db, data):
    reports = db.baskets(data / "baskets" / "caers.parquet", basket="id", item=["var1", "var2"])
    best = reports.pairs("bcpnn", lhs="var1", rhs="var2", measures="odds_ratio").df().iloc[0]
    assert (best.lhs, best.rhs) == ("var1=REUMOFAN PLUS", "var2=WEIGHT INCREASED")
    assert list(best[["count", "lhs_count", "rhs_count", "n"]]) == [16, 44, 31, 3356]
    assert (best.bcpnn, best.odds_ratio) == pytest.approx((2.90159, 125.6), rel=2e-4)
