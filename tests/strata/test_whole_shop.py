"""`findings` is right where many causes act at once, in shops that a seed draws."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

from benchmarks.findings import search
from benchmarks.whole_shop import whole_shop
from tests.notes import noted
from tests.plans.test_chance import long_table, opened
from tests.plans.test_findings import sets


class SmallShop(NamedTuple):
    lines: pd.DataFrame
    named: dict
    links: set
    features: dict


def small_shop(seed, baskets=12_000):
    """6 to 30 items, two of them linked, and 2 to 4 strong causes that each act on a few."""
    rng = np.random.default_rng(seed)
    items, at_a_till, is_named = int(rng.integers(6, 31)), *(rng.random(2) < 0.5)
    store, day, customer = (rng.integers(values, size=baskets) for values in (4, 364, 800))
    heat, coupon = rng.normal(12, 7, baskets).round(1), rng.random(baskets) < 0.3
    effects = {
        "store": np.where(store == 0, 8, 1),
        "week": np.where(rng.permutation(52)[day // 7] < 8, 8, 1),
        "taste": np.where(customer < 120, 10, 1),
        "heat": np.exp(0.13 * heat),
        "coupon": np.where(coupon, 6, 1),
    }
    odds, causes = np.ones((baskets, items)) * rng.uniform(0.04, 0.2, items), {}
    for cause in rng.choice(list(effects), rng.integers(2, 5), replace=False).tolist():
        causes[cause] = sorted(rng.choice(items, rng.integers(2, 5), replace=False).tolist())
        odds[:, causes[cause]] *= (effects[cause] / effects[cause].mean())[:, None]
    held = rng.random(odds.shape) * (1 + odds) < odds
    held[:, 1] |= held[:, 0] & (rng.random(baskets) < 0.4)
    if not at_a_till:
        held = np.column_stack([held, np.ones(baskets, bool)])
    day = (np.datetime64("2024-01-01") + day).astype(object)
    lines = long_table(held, store=store, day=day, card=customer, heat=heat, coupon=coupon)
    named = {"customer": "card", "time": "day"} if is_named else {}
    features = {"items": items, "at_a_till": bool(at_a_till), "named": bool(is_named), **causes}
    return SmallShop(lines, named, {frozenset({0, 1})}, features)


def test_whole_shops_give_their_links_and_nothing_else():
    outcomes = [search(whole_shop(seed), named=seed % 2 == 0) for seed in range(4)]
    assert sum(bool(each.false) for each in outcomes) <= 1
    missed, links = sum(len(each.missed) for each in outcomes), sum(each.links for each in outcomes)
    assert missed <= 0.05 * links


@pytest.mark.parametrize("seed", [4, 5])
def test_just_the_columns_that_follow_from_the_items_are_left_out(db, seed):
    shop = whole_shop(seed)
    notes = noted(opened(db, shop.lines).pairs(top=1, stratify="auto"))
    assert set(notes["untried_follow"]["columns"]) == set(shop.consequences)
    assert {"basket_size", "store", "temperature", "coupon"} <= set(notes["tried"]["columns"])


def test_small_shops_give_their_link_and_nothing_else(db):
    wrong = []
    for seed in range(12):
        shop = small_shop(seed)
        found = set(sets(opened(db, shop.lines, **shop.named).findings()))
        assert found >= shop.links, shop.features
        wrong += [(seed, found - shop.links, shop.features)] * (found != shop.links)
    assert len(wrong) <= 1, wrong
