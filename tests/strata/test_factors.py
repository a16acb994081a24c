"""A cause's factor is the lift between different baskets of one stratum."""

import numpy as np
import pandas as pd
import pytest

from tests.notes import noted
from tests.plans.test_chance import long_table, opened
from tests.plans.test_findings import sets
from tests.strata.test_causes import dates, dealt


def between_baskets(one, other, stratum, sizes=None):
    """The meetings in different baskets of a stratum, over those that the sizes alone give."""
    band = np.zeros(len(one), int) if sizes is None else (3 * np.log2(sizes) + 1e-9).astype(int)
    reach = 2 ** (band / 3)
    usual = [pd.Series(side).groupby(band).transform("mean").to_numpy() for side in (one, other)]
    seen = expected = 0
    for value in np.unique(stratum):
        here = np.flatnonzero(stratum == value)
        if len(here) > 1:
            different = 1 - np.eye(len(here))
            weight = (reach[here] ** 2).sum() / (reach[here] @ different @ reach[here])
            seen += weight * (one[here] @ different @ other[here])
            expected += weight * (usual[0][here] @ different @ usual[1][here])
    return seen / expected


def factors(rules):
    return rules.breakdown().df().set_index("cause").factor


def the_rule(db, lines, lhs=0, rhs=1, **options):
    return opened(db, lines, **options).rules(min_count=1, lhs=lhs, rhs=rhs, stratify="auto")


def two_items(stratum, seed=0, link=0.0):
    """With a filler. So few items leave the basket's size untried."""
    rng = np.random.default_rng(seed)
    held = rng.random((len(stratum), 3)) < np.where(stratum % 4, 0.04, 0.4)[:, None]
    held[:, 1] |= held[:, 0] & (rng.random(len(stratum)) < link)
    held[:, 2] = True
    return held


@pytest.mark.parametrize("link", [0, 0.5])
@pytest.mark.parametrize(
    "stratum",
    [np.arange(6000) % 8, np.arange(6000) // 2, np.sqrt(np.arange(4, 6004)).astype(int)],
    ids=["ample", "two baskets each", "uneven"],
)
def test_the_factor_equals_its_definition(db, stratum, link):
    held = two_items(stratum, link=link)
    rule = the_rule(db, long_table(held, store=stratum))
    assert noted(rule)["tried"]["columns"] == ["store"]
    expected = between_baskets(held[:, 0], held[:, 1], stratum)
    assert factors(rule).to_dict() == pytest.approx({"store": expected}, rel=0.005)
    assert rule.df().adjusted_lift[0] == pytest.approx(rule.df().lift[0] / expected, rel=0.005)


def test_a_finer_cause_is_measured_beyond_the_coarser(db):
    rng = np.random.default_rng(1)
    customer = rng.integers(600, size=6000)
    store = customer % 3
    shares = 0.02 * np.where(store, 1, 5) * np.where(customer % 5, 1, 6)
    held = rng.random((6000, 3)) < np.column_stack([shares, shares, np.ones(6000)])
    found = factors(the_rule(db, long_table(held, store=store, card=customer), customer="card"))
    coarse, fine = (between_baskets(held[:, 0], held[:, 1], each) for each in (store, customer))
    assert found.to_dict() == pytest.approx({"store": coarse, "customer": fine / coarse}, rel=0.01)


def test_the_factor_is_measured_beyond_the_size(db):
    rng = np.random.default_rng(2)
    customer = rng.integers(500, size=10_000)
    shares = np.full((10_000, 80), 0.08) * rng.lognormal(0, 0.5, 500)[customer, None]
    shares[:, :2] *= np.where(customer % 5, 0.4, 4)[:, None]
    held = rng.random(shares.shape) < shares
    held, customer = held[held.any(axis=1)], customer[held.any(axis=1)]
    found = factors(the_rule(db, long_table(held, card=customer), customer="card"))
    expected = between_baskets(held[:, 0], held[:, 1], customer, held.sum(axis=1))
    assert found["customer"] == pytest.approx(expected, rel=0.1)
    assert found["basket_size"] > 1.1


def test_a_link_does_not_enter_the_factor_of_a_thin_cause(db):
    rng = np.random.default_rng(3)
    held, _ = dealt(rng, np.ones(10_000))
    found = factors(the_rule(db, long_table(held, card=np.arange(10_000) // 3), customer="card"))
    assert found["customer"] == pytest.approx(1, abs=0.05)


def mixed_shop(seed, baskets=5000):
    rng = np.random.default_rng(seed)
    store, day = rng.integers(3, size=baskets), rng.integers(70, size=baskets)
    held, _ = dealt(rng, np.where(store, 1, 6) * np.where(day // 7 % 4, 1, 4), 15, 0.12)
    return held, {"store": store, "day": dates(day)}


def by_pair(pairs):
    return pairs.df().set_index(["lhs", "rhs"]).sort_index()


def test_a_weight_stands_for_repeated_baskets(db):
    held, columns = mixed_shop(4)
    times = np.random.default_rng(4).choice([0, 1, 1, 2, 5], len(held))
    again = np.repeat(np.arange(len(held)), times)
    repeated = long_table(held[again], **{name: each[again] for name, each in columns.items()})
    one = opened(db, long_table(held, **columns, times=times), weight="times")
    one, other = (each.pairs(top=12, stratify="auto") for each in (one, opened(db, repeated)))
    pd.testing.assert_frame_equal(by_pair(one), by_pair(other), check_dtype=False, rtol=1e-6)
    pd.testing.assert_frame_equal(one.breakdown().df(), other.breakdown().df(), rtol=1e-6)


def test_groups_are_near_their_separate_runs(db):
    shops = [long_table(held, **columns) for held, columns in map(mixed_shop, (5, 6))]
    lines = pd.concat(
        each.assign(year=year, basket=each.basket + 10_000 * year)
        for year, each in enumerate(shops)
    )
    together = opened(db, lines).pairs(top=10, by="year", stratify="auto").df()
    for year, each in enumerate(shops):
        alone = by_pair(opened(db, each).pairs(top=10, stratify="auto"))
        group = together[together.year == year].set_index(["lhs", "rhs"]).sort_index()
        assert group.verdict.equals(alone.verdict)
        assert np.allclose(group.adjusted_lift, alone.adjusted_lift, rtol=0.05)


def test_a_strong_pair_that_was_halved_is_a_finding(db):
    rng = np.random.default_rng(7)
    store = rng.integers(10, size=30_000)
    held, lift = dealt(rng, np.where(store, 1, 20), items=100, share=0.03)
    found = opened(db, long_table(held, store=store)).findings()
    assert sets(found) == [{0, 1}]
    row = found.df().iloc[0]
    assert (row.verdict, row.explained_by) == ("weakens", "store")
    assert row.adjusted_lift == pytest.approx(lift, rel=0.2)


def test_a_cause_that_fills_its_baskets_is_overstated_and_never_understated(db):
    rng = np.random.default_rng(7)
    store = rng.integers(10, size=30_000)
    held, _ = dealt(rng, np.where(store, 1, 60), share=0.02)
    baskets = opened(db, long_table(held, store=store))
    named, auto = (
        by_pair(baskets.pairs(top=10, stratify=each)) for each in (["store", "basket_size"], "auto")
    )
    assert (auto.adjusted_lift / named.adjusted_lift).between(0.5, 1.05).all()
    assert sets(baskets.findings()) in ([], [{0, 1}])


def test_a_pair_that_only_shows_among_baskets_of_one_size_is_a_finding(db):
    rng = np.random.default_rng(8)
    others = [f"other {number}" for number in range(40)]
    baskets = [["phone", "cable"]] * 100 + [["phone"]] * 600 + [["cable"]] * 2100
    baskets += [[item] for item in rng.choice(others, 13_000).tolist()]
    baskets += [rng.choice(others, 2, replace=False).tolist() for _ in range(500)]
    found = db.baskets(baskets).findings()
    assert sets(found) == [{"phone", "cable"}]
    assert found.df().verdict[0] == "appears"


def test_lifts_near_the_limit_of_detection_are_given_a_lower_limit(db):
    rng = np.random.default_rng(9)
    share = 0.033
    first = rng.random((20_000, 120)) < share
    second = rng.random(first.shape) < share * np.where(first, 2, (1 - 2 * share) / (1 - share))
    baskets = opened(db, long_table(np.column_stack([first, second])))
    found = baskets.findings(top=None, max_len=2)
    assert {max(items) - min(items) for items in sets(found)} == {120}
    assert 15 < len(found) < 100
    assert "adjusted_lift_low" in str(found)
    assert (found.df().adjusted_lift_low < 2).mean() >= 0.85
    every = baskets.pairs(top=200, stratify="auto").df().query("rhs - lhs == 120")
    assert len(every) > 100
    assert (every.adjusted_lift_low < 2).mean() >= 0.93


def visits(seed, planted=False, customers=800, each=15):
    """Customers have tastes, and unless it is `planted`, no order matters."""
    rng = np.random.default_rng(seed)
    shares = np.full((customers, each, 20), 0.06)
    for first in (0, 4, 8):
        shares[rng.random(customers) < 0.15, :, first : first + 4] *= 8
    held = rng.random(shares.shape) < shares
    if planted:
        held[:, 1:, 19] |= held[:, :-1, 18] & (rng.random((customers, each - 1)) < 0.4)
    day = rng.integers(5, 25, (customers, each)).cumsum(axis=1)
    customer = np.repeat(np.arange(customers), each)
    return long_table(held.reshape(-1, 20), card=customer, day=dates(day.ravel()))


@pytest.mark.parametrize("then", ["next", "30 days"])
def test_tastes_make_no_sequence(db, then):
    baskets = opened(db, visits(10), customer="card", time="day")
    assert len(baskets.findings(then=then)) == 0
    pairs = baskets.pairs(top=40, then=then, stratify="auto").df()
    assert pairs.significant.sum() > 20
    assert not set(pairs.verdict) & {"holds", "weakens", "appears", "reverses"}
    assert set(pairs.explained_by.dropna()) == {"customer"}


@pytest.mark.parametrize("then", ["next", "30 days"])
def test_a_planted_order_is_found_among_tastes(db, then):
    baskets = opened(db, visits(11, planted=True), customer="card", time="day")
    found = baskets.findings(then=then).df()
    assert found[["lhs", "rhs"]].to_numpy().tolist() == [[[18], [19]]]
