"""Items that meet only through a third are put down to it, and direct links are not."""

import numpy as np
import pandas as pd
import pytest

from tests.plans.test_chance import long_table, opened
from tests.plans.test_findings import sets

HUB = {(0, 1): 0.5, (0, 2): 0.4, (0, 3): 0.3}


def linked(db, links, seed=0, rare=()):
    """Each leader brings its follower with some chance. The `rare` seldom come unled."""
    rng = np.random.default_rng(seed)
    shares = np.where(np.isin(np.arange(40), rare), 0.003, 0.05)
    held = rng.random((20_000, 40)) < shares * rng.lognormal(0, 0.4, (20_000, 1))
    for (leader, follower), chance in links.items():
        held[:, follower] |= held[:, leader] & (rng.random(len(held)) < chance)
    return opened(db, long_table(held))


def assert_just_the_links(baskets, links):
    assert set(sets(baskets.findings(None))) == set(map(frozenset, links))


def pairs_of(baskets):
    return baskets.pairs(top=10, stratify="auto").df().set_index(["lhs", "rhs"])


def test_three_items_of_one_errand_all_go_together(db):
    rng = np.random.default_rng(1)
    held = rng.random((20_000, 40)) < 0.05
    held[:, :3] |= (rng.random((20_000, 1)) < 0.1) & (rng.random((20_000, 3)) < 0.6)
    found = sets(opened(db, long_table(held)).findings(None, max_len=2))
    assert set(found) == {frozenset(pair) for pair in ((0, 1), (0, 2), (1, 2))}


def test_one_reaction_is_no_cause_of_another(db):
    rng = np.random.default_rng(2)
    drug = rng.random(8000) < 0.1
    rash = rng.random(8000) < np.where(drug, 0.7, 0.02)
    itch = rng.random(8000) < np.where(rash, 0.7, 0.02)
    reports = pd.DataFrame({"drug": np.where(drug, "new", "old")})
    reports["event"] = [
        ["pain", *["rash"] * a, *["itch"] * b]
        for a, b in zip(rash.tolist(), itch.tolist(), strict=True)
    ]
    baskets, pair = db.baskets(reports, item=["drug", "event"]), {"drug=new", "event=itch"}
    assert pair not in sets(baskets.findings(None, max_len=2))
    assert pair in sets(baskets.findings(None, max_len=2, lhs="drug", rhs="event"))


def test_the_followers_of_a_hub_meet_only_through_it(db):
    baskets = linked(db, HUB)
    pairs = pairs_of(baskets)
    followers = pairs.loc[[(1, 2), (1, 3), (2, 3)]]
    assert set(followers.verdict) == {"vanishes"}
    assert set(followers.explained_by) == {"item 0"}
    assert np.allclose(followers.adjusted_lift, 1, atol=0.2)
    assert set(pairs.loc[list(HUB)].verdict) == {"holds"}
    assert_just_the_links(baskets, HUB)


def test_the_ends_of_a_chain_meet_only_through_its_middle(db):
    chain = {(0, 1): 0.5, (1, 2): 0.5}
    baskets = linked(db, chain)
    ends = pairs_of(baskets).loc[0, 2]
    assert (ends.verdict, ends.explained_by) == ("vanishes", "item 1")
    assert_just_the_links(baskets, chain)


@pytest.mark.parametrize("together", [0.5, 0.9])
def test_a_drug_that_accompanies_the_harmful_one_is_cleared(db, together):
    harmful, companion, event = range(3)
    links = {(harmful, companion): together, (harmful, event): 0.3}
    baskets = linked(db, links, rare=[companion])
    pairs = pairs_of(baskets)
    assert pairs.verdict[harmful, event] == "holds"
    assert pairs.verdict[companion, event] == "vanishes"
    assert pairs.explained_by[companion, event] == "item 0"
    assert_just_the_links(baskets, links)


def test_longer_rules_of_followers_are_put_down_to_the_hub(db):
    baskets = linked(db, HUB)
    rules = baskets.rules(0.002, max_len=3, lhs=[1, 2, 3], rhs=[1, 2, 3], stratify="auto").df()
    longer = rules[rules.lhs.map(len) + rules.rhs.map(len) == 3]
    assert len(longer) >= 3
    assert longer.significant.all()
    assert set(longer.verdict) == {"vanishes"}
    assert set(longer.explained_by) == {"item 0"}


def test_a_true_link_between_two_followers_stays(db):
    links = HUB | {(1, 2): 0.25}
    found = set(sets(linked(db, links).findings(None, max_len=2)))
    assert found == set(map(frozenset, links))


def test_a_link_is_not_put_down_to_an_item_that_follows_both_sides(db):
    links = {(0, 1): 0.3, (0, 2): 0.5, (1, 2): 0.5}
    assert frozenset({0, 1}) in sets(linked(db, links).findings(None))


def test_the_hub_is_a_factor_of_the_lift(db):
    pairs = linked(db, HUB).pairs(top=10, stratify="auto")
    row, factors = pairs.df().set_index(["lhs", "rhs"]).loc[1, 2], pairs.breakdown(1, 2).df()
    assert factors.cause.tolist() == ["item 0", "basket_size"]
    assert row.adjusted_lift * factors.factor.prod() == pytest.approx(row.lift)
    assert pairs.breakdown(0, 1).df().cause.tolist() == ["basket_size"]
