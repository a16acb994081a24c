"""`significant`: true where Bonferroni keeps a row, silent on noise, sure of what is planted."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, fisher_exact

from tests import oracle
from tests.notes import noted


def long_table(held, **columns):
    """A matrix of baskets by items as a till records it: with no row for an empty basket."""
    basket, item = np.nonzero(held)
    return pd.DataFrame(
        {"basket": basket, "item": item} | {k: v[basket] for k, v in columns.items()}
    )


def noise(seed, runs=1, baskets=4000, items=100):
    shares = 0.2 / np.arange(1, items + 1) ** 0.7
    held = np.random.default_rng(seed).random((runs * baskets, items)) < shares
    return held, np.arange(runs * baskets) // baskets


def opened(db, frame, **options):
    return db.baskets(frame, basket="basket", item="item", **options)


def sides(frame):
    return {(str(lhs), str(rhs)) for lhs, rhs in zip(frame["lhs"], frame["rhs"], strict=True)}


@pytest.mark.parametrize(
    ("verb", "arguments"),
    [
        ("rules", {"min_count": 2, "max_len": 4}),
        ("pairs", {"top": None}),
        ("pairs", {"top": None, "direction": "negative"}),
    ],
)
@pytest.mark.parametrize("seed", range(6))
def test_it_is_true_just_where_bonferroni_keeps_the_row(db, verb, arguments, seed):
    baskets, _ = oracle.random_baskets(seed)
    search = getattr(db.baskets(baskets * (1 + seed)), verb)
    every, kept = search(**arguments).df(), search(**arguments, correction="bonferroni").df()
    assert sides(every[every["significant"]]) == sides(kept)
    assert kept["significant"].all()


@pytest.mark.parametrize(
    ("verb", "arguments"),
    [
        ("pairs", {}),
        ("pairs", {"direction": "negative"}),
        ("rules", {"min_count": 5}),
        ("correlated", {"top": 20}),
        ("fully_correlated", {}),
    ],
)
def test_noise_makes_no_claim(db, verb, arguments):
    held, run = noise(1, runs=20)
    found = getattr(opened(db, long_table(held, run=run)), verb)(by="run", **arguments).df()
    assert found["run"].nunique() == 20
    assert found.groupby("run")["significant"].any().sum() <= 2


def test_the_summary_counts_what_beats_chance(db):
    held, _ = noise(2)
    assert noted(opened(db, long_table(held)).pairs())["beat_chance"]["beating"] == 0
    planted = np.random.default_rng(3).random(len(held)) < 0.01
    held[:, [40, 50, 60]] |= planted[:, None]
    baskets = opened(db, long_table(held))
    told = noted(baskets.pairs())["beat_chance"]
    assert (told["rows"], told["beating"]) == (100, 3)
    found = baskets.correlated(top=4).df()
    assert found["significant"].all()
    assert found["itemset"][0] == [40, 50, 60]


def test_a_long_itemset_is_tested_by_a_bound_on_the_binomial(db):
    held, _ = noise(4, items=12)
    held[:18, [3, 5, 7]] = True
    found = opened(db, long_table(held)).correlated(top=None, min_len=3, max_len=3).df()
    counts, n = held.sum(axis=0), held.any(axis=1).sum()
    for row in found.itertuples():
        rarest, *others = sorted(counts[row.itemset])
        p = binom.sf(row.count - 1, rarest, np.prod(others) / n**2) * 220 * 4
        assert row.significant == (p <= 0.05) or 0.04 < p <= 0.05
    assert found["significant"].sum() == 1


def test_shuffled_reports_make_no_claim(db, data):
    reports = pd.read_parquet(data / "baskets" / "caers.parquet")
    ids = reports["id"].unique()
    moved = dict(zip(ids, np.random.default_rng(0).permutation(ids), strict=True))
    events = reports.assign(id=reports["id"].map(moved), var1=None)
    shuffled = pd.concat([reports.assign(var2=None), events])
    found = db.baskets(shuffled, basket="id", item=["var1", "var2"]).pairs(lhs="var1", rhs="var2")
    assert len(found) == 100
    assert not found.df()["significant"].any()


@pytest.fixture
def colas():
    """Items 0 to 2 are independent colas, and 3 and 4 are substitutes among the other goods."""
    chance = np.random.default_rng(5)
    held = chance.random((30_000, 30)) < 0.1
    held[:, 4] &= ~held[:, 3] | (chance.random(len(held)) < 0.3)
    frame = long_table(held)
    return frame.assign(
        aisle=np.select([frame["item"] < 3, frame["item"] < 5], ["cola", "tea"], "rest")
    )


def test_no_negative_claim_rests_on_dropped_baskets(db, colas):
    negative = {"direction": "negative"}
    filtered = opened(db, colas, where="aisle = 'cola'")
    assert filtered.pairs(**negative).df()["significant"].tolist() == [False] * 3
    assert len(filtered.pairs(**negative, alpha=0.05)) == 0
    by_aisle = opened(db, colas).pairs(**negative, by="aisle").df()
    assert not by_aisle.query("aisle == 'cola'")["significant"].any()
    blanked = opened(db, colas, item_where="aisle = 'cola'").pairs(**negative).df()
    assert blanked["lift"].between(0.8, 1).all()
    assert not blanked["significant"].any()


@pytest.mark.parametrize(
    ("reading", "search"),
    [({}, {}), ({}, {"within": "aisle"}), ({"item_where": "aisle = 'tea'"}, {})],
)
def test_true_substitutes_are_still_found(db, colas, reading, search):
    found = opened(db, colas, **reading).pairs(direction="negative", **search).df()
    assert sides(found[found["significant"]]) == {("3", "4")}


def test_a_table_of_records_has_no_missing_baskets(db):
    cells = {("m", "yes"): 2300, ("m", "no"): 2700, ("f", "yes"): 2700, ("f", "no"): 2300}
    frame = pd.DataFrame(
        [cell for cell, times in cells.items() for _ in range(times)], columns=["sex", "ok"]
    )
    found = db.baskets(frame, item=["sex", "ok"]).pairs(direction="negative", alpha=0.05).df()
    expected = fisher_exact([[2300, 2700], [2700, 2300]], alternative="less").pvalue
    assert found["corrected_p"][0] == pytest.approx(4 * expected, rel=0.05)


def regulars(seed, customers=500, visits=20, items=150):
    """Each customer rebuys a few favourites of their own. Items 0 and 1 truly go together."""
    chance = np.random.default_rng(seed)
    shares = np.where(chance.random((customers, items)) < 0.03, 0.5, 0.003)
    customer = np.repeat(np.arange(customers), visits)
    held = chance.random((len(customer), items)) < shares[customer]
    held[:, [0, 1]] |= (chance.random(len(customer)) < 0.02)[:, None]
    return long_table(held, customer=customer)


@pytest.mark.parametrize("seed", range(3))
def test_a_customers_habits_are_no_claim(db, seed):
    frame = regulars(seed)
    assert len(opened(db, frame).pairs(alpha=0.05)) > 10
    baskets = opened(db, frame, customer="customer")
    found = baskets.pairs().df()
    assert (
        sides(found[found["significant"]]) == sides(baskets.pairs(alpha=0.05).df()) == {("0", "1")}
    )
    assert sides(baskets.rules(min_count=5, max_len=3, productive=True).df()) == {
        ("[0]", "[1]"),
        ("[1]", "[0]"),
    }
    assert not baskets.pairs(direction="negative").df()["significant"].any()


def caused(seed, interaction):
    chance = np.random.default_rng(seed)
    a, other, event = chance.random((3, 20_000))
    a = a < 0.1
    b = other < np.where(a, 0.6, 0.05)
    risk = np.where(a, 0.3, 0.02) + interaction * (a & b)
    return long_table(np.column_stack([a, b, event < risk, np.ones_like(a)]))


@pytest.mark.parametrize(("interaction", "kept"), [(0, []), (0.3, ["[0, 1]"])])
@pytest.mark.parametrize("seed", range(4))
def test_a_productive_rule_beats_each_simpler_one(db, seed, interaction, kept):
    found = opened(db, caused(seed, interaction)).rules(rhs=2, productive=True).df()
    assert sorted(map(str, found["lhs"])) == sorted(["[0]", "[1]", *kept])


@pytest.mark.parametrize(
    "sides_given", [{}, {"rhs": ["i00", "i01", "i02"]}, {"lhs": ["i00", "i03", "i04"]}]
)
@pytest.mark.parametrize("seed", [1, 2, 5])
def test_productive_equals_brute_force(db, seed, sides_given):
    baskets, least = oracle.random_baskets(seed)
    counts = oracle.frequent(baskets, least, 4) | {(): len(baskets)}

    def tells(side, other, item):
        rest = tuple(one for one in side if one != item)
        joint, with_other = (counts[tuple(sorted(part + other))] for part in (side, rest))
        table = (
            [joint, counts[side] - joint],
            [with_other - joint, counts[rest] - counts[side] - with_other + joint],
        )
        return fisher_exact(table, alternative="greater").pvalue <= 0.19

    asked = {"min_count": least, "max_len": 4, "alpha": 0.19, "correction": "none", **sides_given}
    expected = {
        (lhs, rhs)
        for lhs, rhs in oracle.rules_of(db.baskets(baskets).rules(**asked))
        if all(
            tells(side, other, item) for side, other in ((lhs, rhs), (rhs, lhs)) for item in side
        )
    }
    assert set(oracle.rules_of(db.baskets(baskets).rules(**asked, productive=True))) == expected
