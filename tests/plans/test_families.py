"""Families, worth, order and partners of findings, against plain Python on every rule."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import corrsql
from corrsql.plans import sifting
from tests.macros.calls import assert_same, call
from tests.notes import noted
from tests.plans.test_chance import long_table, opened

FLAVOURS = [{0, 1, 2, 3, 4}, {5, 6, 7}]
PAIRS = [{8, 9}, {10, 11}, {12, 13}]


@pytest.fixture(scope="module")
def sales():
    chance, baskets = np.random.default_rng(3), 6000
    held = chance.random((baskets, 24)) < 0.04 * chance.choice([0.5, 1, 2], (baskets, 1))
    for family, share in zip([*FLAVOURS, *PAIRS], [0.08, 0.06, 0.03, 0.04, 0.05], strict=True):
        wanted = chance.random((baskets, 1)) < share
        held[:, sorted(family)] |= wanted & (chance.random((baskets, len(family))) < 0.7)
    lines = long_table(held).dropna()
    item = lines["item"].astype(int)
    aisle = item.map(lambda one: f"aisle {0 if one < 5 else 1 if one < 8 else one // 2}")
    price = (1 + item % 9 + chance.integers(3, size=len(lines))).astype(float)
    return lines.assign(item=item, aisle=aisle, price=price, quantity=1 + lines["basket"] % 2)


def items(frame):
    return [{*lhs, *rhs} for lhs, rhs in zip(frame["lhs"], frame["rhs"], strict=True)]


def folded(frame):
    kept = []
    for place, own in enumerate(items(frame)):
        if not any(own <= set(frame["family"][better]) for better in kept):
            kept.append(place)
    return frame.iloc[kept].reset_index(drop=True)


def test_one_row_speaks_for_each_family(db, sales):
    baskets = opened(db, sales)
    every, best = baskets.findings(top=None).df(), baskets.findings()
    assert sorted(map(set, best.df()["family"]), key=min) == [*FLAVOURS, *PAIRS]
    assert noted(best)["folded"]["rules"] == len(every) - len(best) > 2
    assert all(set(family) in (*FLAVOURS, *PAIRS) for family in every["family"])


def test_the_followers_of_a_hub_are_no_family(db):
    chance = np.random.default_rng(4)
    held = chance.random((20_000, 30)) < 0.05
    held[:, 1:4] |= held[:, :1] & (chance.random((len(held), 3)) < 0.5)
    found = opened(db, long_table(held)).findings().df()
    assert sorted(found["family"]) == [[0, 1], [0, 2], [0, 3]]


def test_a_rule_is_folded_only_into_one_that_is_listed(db):
    # Neighbours on a ring share a cause, so each family overlaps the next.
    chance = np.random.default_rng(5)
    held = chance.random((20_000, 14)) < 0.03
    for first in range(12):
        wanted = chance.random((len(held), 1)) < 0.012 + first / 2000
        held[:, np.arange(first, first + 3) % 12] |= wanted
    baskets = opened(db, long_table(held))
    asked = {"stratify": None, "max_len": 2}
    every = baskets.findings(top=None, **asked).df()
    assert len(set(map(tuple, every["family"]))) > 5
    pd.testing.assert_frame_equal(baskets.findings(top=99, **asked).df(), folded(every))


@pytest.mark.parametrize("sort", ["excess", "excess_value", "value", "confidence", "strata"])
def test_the_top_by_any_column_is_that_of_every_rule(db, sales, monkeypatch, sort):
    baskets = opened(db, sales)
    asked = {"sort": sort, "value": "price", "stratify": "basket_size", "max_len": 2}
    every = baskets.findings(top=None, **asked).df()
    assert every[sort].is_monotonic_decreasing
    monkeypatch.setattr(sifting, "_FIRST_BUDGET", 1)
    best = baskets.findings(top=3, **asked).df()
    assert items(best) == items(folded(every))[:3]


def test_the_excess_and_its_value(db, sales):
    found = opened(db, sales).findings(value="quantity * price").df()
    held = sales.groupby("basket")["item"].agg(set)
    for rule, own in zip(found.itertuples(), items(found), strict=True):
        lines = sales[sales["basket"].isin(held.index[held.map(own.issubset)])]
        worth = lines.eval("quantity * price")
        assert rule.excess == pytest.approx(rule.count - rule.count / rule.adjusted_lift)
        assert rule.value == pytest.approx(worth[lines["item"].isin(own)].sum())
        mean = worth[lines["item"].isin(rule.rhs)].mean()
        assert rule.excess_value == pytest.approx(rule.excess * mean)


def test_money_is_by_the_basket_and_the_way_round_that_is_worth_more(db, sales, monkeypatch):
    # Item 9 is rung up a unit at a time.
    units = pd.concat([sales, *[sales.query("item == 9")] * 19]).assign(price=1)
    monkeypatch.setattr(sifting, "_FIRST_BUDGET", 1)
    best = opened(db, units).findings(top=1, value="price", sort="excess_value").df()
    assert (best["lhs"][0], best["rhs"][0]) == ([8], [9])
    assert best["excess_value"][0] > 19 * best["excess"][0]


def test_each_item_has_its_best_partners_and_no_coincidence(db, sales):
    found = (
        opened(db, sales).findings(per_item=2, sort="adjusted_lift", stratify="basket_size").df()
    )
    partners = found.groupby(found["lhs"].str[0]).size().to_dict()
    assert partners == dict.fromkeys(range(8), 2) | dict.fromkeys(range(8, 14), 1)
    planted = [set(pair) for family in (*FLAVOURS, *PAIRS) for pair in combinations(family, 2)]
    assert all(own in planted for own in items(found))


def test_the_summary_offers_to_look_across_a_category(db, sales):
    baskets = opened(db, sales)
    assert noted(baskets.findings())["mostly_within"]["category"] == "aisle"
    assert len(baskets.findings(across="aisle")) == 0
    bare = opened(db, sales[["basket", "item"]].assign(parity=(sales["item"] < 20).astype(str)))
    assert "mostly_within" not in noted(bare.findings())
    taxonomy = sales[["item", "aisle"]].drop_duplicates()
    by_items = bare.findings(taxonomy=taxonomy, level="item")
    assert noted(by_items)["mostly_within"]["category"] == "aisle"


def test_a_sort_needs_its_column(db, sales):
    with pytest.raises(corrsql.InputError, match="no column 'excess_value'"):
        opened(db, sales).findings(sort="excess_value")


def test_the_macro_has_the_families_and_the_money(db, connection, sales):
    connection.from_df(sales.assign(name="item " + sales["item"].astype(str))).create("sales")
    db.install()
    reading = {"basket": "basket", "item": "item", "label": "name"}
    baskets = db.baskets("sales", **reading)
    for asked in (
        {"stratify": "basket_size", "value": "quantity * price", "sort": "excess_value"},
        {"stratify": None, "value": ["price"], "per_item": 1},
    ):
        found = connection.sql(call("findings", "sales", **reading, **asked))
        assert assert_same(found, baskets.findings(**asked).relation) > 4


def test_a_matching_set_is_one_family_though_one_item_could_pass_for_its_hub(db):
    chance = np.random.default_rng(5)
    held = chance.random((20_000, 30)) < 0.05
    held[:, :5] = chance.random((len(held), 1)) < 0.02
    held[:, 1:5] &= chance.random((len(held), 4)) < 0.95
    assert opened(db, long_table(held)).findings().df()["family"].tolist() == [[0, 1, 2, 3, 4]]
