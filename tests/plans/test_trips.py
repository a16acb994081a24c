"""Substitutes, what comes next, and the causes that a macro tries, on generated shops."""

import numpy as np
import pandas as pd
import pytest

import corrsql
from benchmarks import trips
from benchmarks.whole_shop import whole_shop
from tests.macros.calls import assert_same, call


@pytest.mark.parametrize("plant", [False, True])
@pytest.mark.parametrize("kind", trips.KINDS)
def test_just_what_is_planted_is_found(kind, plant):
    assert trips.search(kind, seed=4, plant=plant) == (set(), set())


def test_substitutes_need_customers_and_one_basket(db):
    lines = pd.DataFrame({"basket": [1, 2], "item": "a", "who": 1, "day": pd.Timestamp(0)})
    with pytest.raises(corrsql.InputError, match="with customer"):
        db.baskets(lines, basket="basket", item="item").findings(direction="negative")
    known = db.baskets(lines, basket="basket", item="item", customer="who", time="day")
    assert len(known.findings(direction="negative")) == 0
    with pytest.raises(corrsql.InputError, match="Drop then"):
        known.findings(direction="negative", then="next")


def test_substitutes_that_never_meet_have_a_value(db):
    chance, count = np.random.default_rng(1), 6000
    held = chance.random((count, 12)) < 0.2
    held[:, 1] &= ~held[:, 0]
    basket, item = np.nonzero(held)
    lines = pd.DataFrame({"basket": basket, "item": item, "who": basket % 300, "price": item + 1})
    baskets = db.baskets(lines, basket="basket", item="item", customer="who")
    found = baskets.findings(direction="negative", value="price", sort="excess_value").df()
    assert (list(found["lhs"]), list(found["rhs"]), found["count"][0]) == ([[0]], [[1]], 0)
    assert found["excess_value"][0] == pytest.approx(2 * found["excess"][0])
    assert found["excess"][0] == pytest.approx(-held[:, 0].sum() * held[:, 1].mean(), rel=0.25)


def test_the_macro_finds_substitutes(db, connection):
    shop = whole_shop(6, 20_000, items=40)
    lines, planted = trips.with_substitutes(np.random.default_rng(6), shop)
    connection.from_df(lines.query("item < 2000")).create("sales")
    db.install()
    reading = {"basket": "basket", "item": "item", "customer": shop.customer}
    asked = {"direction": "negative", "stratify": None}
    found = db.baskets("sales", **reading).findings(**asked)
    assert_same(connection.sql(call("findings", "sales", **reading, **asked)), found.relation)
    checked = connection.sql(call("findings", "sales", **reading, direction="negative"))
    assert {frozenset(each) for (each,) in checked.select("lhs || rhs").fetchall()} == planted


def test_the_macro_tries_what_it_is_told_of(db, connection):
    chance, count = np.random.default_rng(2), 12_000
    who, day = chance.integers(600, size=count), chance.integers(364, size=count)
    shares = np.full((count, 20), 0.05) * chance.choice([0.5, 1, 2], (count, 1))
    shares[:, 2:4] *= np.where(who < 90, 5, 0.4)[:, None]
    shares[:, 4:6] *= np.where(day // 7 % 8 == 0, 5, 0.4)[:, None]
    held = chance.random(shares.shape) < shares
    held[:, 1] |= held[:, 0] & (chance.random(count) < 0.4)
    basket, item = np.nonzero(held)
    sold = pd.Timestamp("2024-01-01") + pd.to_timedelta(day[basket], "D")
    lines = pd.DataFrame({"basket": basket, "item": item, "who": who[basket], "sold": sold})
    connection.from_df(lines).create("sales")
    db.install()

    def found(**told):
        rows = connection.sql(call("findings", "sales", basket="basket", item="item", **told))
        return sorted(family for (family,) in rows.select("family").fetchall())

    assert found() == [[0, 1], [2, 3], [4, 5]]
    assert found(customer="who") == [[0, 1], [4, 5]]
    assert found(customer="who", time="sold") == [[0, 1]]
