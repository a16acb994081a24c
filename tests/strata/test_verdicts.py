"""Verdicts are silent where nothing is real, and sure of what is."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import hypergeom

from benchmarks import kinds
from benchmarks.kinds import PLANTED, Shop
from benchmarks.verdicts import CLAIMS, KINDS, is_planted
from tests.notes import noted
from tests.strata.test_check import from_tables


def opened(db, *shops, **options):
    return db.baskets(kinds.lines(shops), basket="basket", item="item", **options)


def verdict(baskets, **options):
    return baskets.rules(min_count=1, lhs="a", rhs="b", stratify="store", **options).df().iloc[0]


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_few_runs_make_a_false_claim_and_most_find_a_true_one(kind):
    assert kind.rate(real=False, runs=6) <= 1 / 6
    assert kind.rate(real=True, runs=4) >= 3 / 4


def test_noise_is_said_to_be_chance(db, rng):
    pairs = opened(db, kinds.noise(rng)).pairs(stratify="store")
    assert set(pairs.df().verdict) == {"none"}
    text = str(pairs)
    assert noted(pairs)["beat_chance"]["beating"] == 0
    assert "could be chance" in text
    assert sum(line.startswith("?") for line in text.splitlines()) > 20
    assert 'class="chance"' in pairs._repr_html_()


@pytest.mark.parametrize("at_a_till", [False, True])
def test_pairs_that_share_a_store_vanish(db, rng, at_a_till):
    shop = kinds.by_store(rng, baskets=20_000)
    found = opened(db, kinds.at_a_till(shop) if at_a_till else shop).pairs(stratify="store").df()
    assert not found.verdict.isin(CLAIMS).any()
    assert (found.verdict[:30] == "vanishes").mean() >= 0.9


def test_shuffled_reports_make_no_claim(db, data, rng):
    reports = pd.read_parquet(data / "baskets" / "caers.parquet")
    events = dict(zip(reports.id.unique(), rng.permutation(reports.id.unique()), strict=True))
    products = reports.assign(item="product " + reports.var1)
    shuffled = reports.assign(item="event " + reports.var2, id=reports.id.map(events))
    frame = pd.concat([products, shuffled])[["id", "item"]]
    frame["part"] = pd.factorize(frame.id)[0] % 3
    sides = {"lhs": set(products.item), "rhs": set(shuffled.item)}
    found = db.baskets(frame, basket="id", item="item").pairs(stratify="part", **sides).df()
    assert len(found) == 100 and not found.verdict.isin(CLAIMS).any()


@pytest.mark.parametrize(
    "table", [(7, 80, 80, 9833), (3, 20, 30, 5000), (12, 8, 300, 2000), (4, 2, 3, 400)]
)
def test_a_sparse_tail_is_near_fishers(db, table):
    both, only_a, only_b, _ = table
    exact = hypergeom.sf(both - 1, sum(table), both + only_a, both + only_b)
    assert exact / 2 < verdict(from_tables(db, table)).adjusted_p < exact * 5


def test_unrecorded_empty_baskets_reverse_nothing(db, rng):
    shop = kinds.at_a_till(kinds.noise(rng, baskets=50_000, items=100))
    found = opened(db, shop).rules(min_count=100, stratify="basket_size").df()
    assert len(found) > 100 and not found.verdict.isin(CLAIMS).any()
    assert found.adjusted_lift.median() == pytest.approx(1, abs=0.03)


def test_appetite_vanishes_by_basket_size(db, rng):
    found = opened(db, kinds.by_appetite(rng, 30_000)).pairs(stratify="basket_size").df()
    assert not found.verdict.isin(CLAIMS).any()
    assert (found.verdict[:20] == "vanishes").mean() >= 0.85


def test_swapped_groceries_vanish(db, data, rng):
    lines = pd.read_parquet(data / "baskets" / "groceries.parquet")
    held = pd.crosstab(lines.iloc[:, 0], lines.iloc[:, 1]).to_numpy() > 0
    found = opened(db, Shop(kinds.swapped(rng, held))).rules(0.003, stratify="basket_size").df()
    assert found.lhs.map(len).max() >= 3 and not found.verdict.isin(CLAIMS).any()
    assert (found.verdict[:100] == "vanishes").mean() >= 0.7


@pytest.mark.parametrize("items", [4, 12])
def test_the_size_test_has_its_level_for_sides_of_any_length(db, rng, items):
    shops = (kinds.same_margins(rng, 3000, items) for _ in range(240 // items))
    rules = opened(db, *shops).rules(min_count=1, max_len=4, by="run", stratify="basket_size")
    found = rules.df().query("lhs_count * rhs_count / n > 5")
    found = found[found.lhs.map(len) + found.rhs.map(len) <= items]
    for _, rows in found.groupby([found.lhs.map(len), found.rhs.map(len)]):
        if len(rows) > 200:
            assert (rows.adjusted_p < 0.05).mean() < 0.08
            assert rows.adjusted_lift.median() == pytest.approx(1, abs=0.05)


def test_thin_strata_do_not_shrink_a_lift(db, rng):
    shops = (kinds.noise(rng, 60_000, 3, stores) for stores in [2000, 20_000, 50_000] * 3)
    baskets = opened(db, *(kinds.planted(rng, one, lift=170, expected=1) for one in shops))
    found = baskets.pairs(top=1, by="run", stratify="store").df()
    assert list(found.adjusted_lift) == pytest.approx(list(found.lift), rel=0.25)
    assert found.lift.min() > 140 and set(found.verdict) == {"holds"}


def test_thin_strata_that_confound_do_shrink_it(db, rng):
    found = opened(db, kinds.regulars(rng, 2000, 8)).pairs(top=20, stratify="customer").df()
    assert found.lift.median() > 3 and found.adjusted_lift.median() < 1.5


def test_in_one_stratum_the_adjusted_lift_is_the_lift(db):
    row = verdict(from_tables(db, (3, 0, 1, 50)))
    assert row.adjusted_lift == pytest.approx(row.lift)


def test_a_slight_association_is_negligible(db):
    baskets = from_tables(db, *[(63_750, 61_250, 61_250, 63_750)] * 2)
    row = verdict(baskets)
    assert (row.verdict, row.adjusted_lift) == ("negligible", pytest.approx(1.02))
    assert verdict(baskets, min_effect=1.05).verdict == "holds"
    confounded = from_tables(
        db, (161_000, 39_000, 39_500, 10_500), (10_500, 39_500, 39_000, 161_000)
    )
    assert verdict(confounded, min_effect=1.15).verdict == "vanishes"


def test_stores_that_disagree_are_mixed_and_marked(db):
    baskets = from_tables(db, (440, 1560, 1560, 16_440), (20, 980, 980, 8020))
    rules = baskets.rules(stratify="store")
    assert set(rules.df().verdict) == {"mixed"}
    assert "Confounded: 2 of 2" in str(rules) and "\n!" in str(rules)


def test_a_lift_that_falls_below_its_root_weakens(db):
    """The odds ratio stays high, since the second side is in most of the first's baskets."""
    row = verdict(from_tables(db, (395, 5, 175, 1425), (1, 5, 10, 7984)))
    assert row.lift > 16 and 3 < row.adjusted_lift < 4
    assert row.adjusted_odds_ratio > 500 and row.verdict == "weakens"


def test_a_rule_that_only_misses_the_level_is_inconclusive(db):
    row = verdict(from_tables(db, (3, 1, 1, 3), (30, 0, 0, 0), (0, 0, 0, 30)))
    assert (row.significant, row.verdict) == (True, "vanishes")
    row = verdict(from_tables(db, (3, 1, 1, 3), (4, 0, 0, 0), (0, 0, 0, 4)))
    assert (row.significant, row.verdict) == (True, "inconclusive")


def test_a_reversal_that_could_be_chance_is_said(db):
    rules = from_tables(db, (81, 6, 234, 36), (192, 71, 55, 25)).rules(stratify="store")
    assert set(rules.df().verdict) == {"none"}
    assert "A reversal in every stratum, though it could be chance: 2 rules" in str(rules)


@pytest.mark.parametrize("marker", ["every basket", "neither side"])
def test_an_item_that_stands_for_an_empty_basket_hides_no_reversal(db, marker):
    extra = ["z"] * (marker == "every basket")
    cells = (["a", "b", *extra], ["a", *extra], ["b", *extra], ["z"])
    rows = [
        (store, items, times)
        for store, table in enumerate([(600, 200, 190, 10), (10, 190, 200, 600)])
        for items, times in zip(cells, table, strict=True)
    ]
    frame = pd.DataFrame(rows, columns=["store", "items", "times"])
    assert verdict(db.baskets(frame, item="items", weight="times")).verdict == "reverses"


def test_customers_favourites_hold_only_without_the_customer(db, rng):
    shop = kinds.planted(rng, kinds.regulars(rng, 1500))
    assert (opened(db, shop).pairs(stratify="store").df().verdict == "holds").sum() > 10
    found = opened(db, shop, customer="customer").pairs(stratify="store").df()
    claimed = found[found.verdict.isin(CLAIMS)]
    assert is_planted(claimed).all() and tuple(claimed.iloc[0][["lhs", "rhs"]]) == PLANTED
