"""stratify="auto" finds the column that is to blame."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks import kinds
from benchmarks.verdicts import is_planted
from corrsql.engine.strategies import forcing
from corrsql.strata.check import COLUMNS
from corrsql.synthetic.shop import shop
from tests.notes import noted
from tests.shops import random_shop
from tests.strata.test_verdicts import opened


def test_the_demo_keeps_its_story(db):
    baskets = db.baskets(shop()["sales"], basket="invoice", item="product")
    pairs = baskets.pairs(top=11, stratify="auto")
    found = pairs.df()
    confounded = found[found.explained_by.notna()]
    assert list(confounded.verdict) == ["vanishes", "vanishes", "reverses"]
    assert set(confounded.explained_by) == {"store"}
    assert set(found.drop(confounded.index).verdict) == {"holds"}
    named = baskets.pairs(top=11, stratify="store").df().loc[confounded.index]
    pd.testing.assert_frame_equal(confounded[list(COLUMNS)], named[list(COLUMNS)])
    assert noted(pairs)["tried"]["columns"] == [
        "basket_size",
        "store",
        "month(day)",
        "weekday(day)",
    ]
    assert "Explained by store (3)." in str(pairs)

    pairs.save("weekly")
    behind = pairs.strata("ice cream", "sorbet").df()
    assert set(behind.candidate) == {"store"} and behind.stratum[0] == "Harbour"
    pd.testing.assert_frame_equal(db.result("weekly").strata().df(), pairs.strata().df())
    sums = pairs.strata().df().groupby(["lhs", "rhs"], sort=False)[["count", "n"]].sum()
    assert sums.to_numpy().tolist() == found[["count", "n"]].to_numpy().tolist()


def test_each_confounder_is_named_and_noise_is_not(db):
    rng = np.random.default_rng(2)
    stores, hungry = kinds.by_store(rng, 20_000, 12), kinds.by_appetite(rng, 20_000, 80)
    held = np.column_stack([stores.held, hungry.held])
    thin, ids = rng.integers(1900, size=20_000), np.arange(20_000)
    columns = stores.columns | {"thin": thin, "id": ids, "items": held.sum(axis=1), "one": ids * 0}
    pairs = opened(db, kinds.planted(rng, replace(stores, held=held, columns=columns), 5)).pairs(
        top=25, stratify="auto"
    )
    found = pairs.df()
    assert found[is_planted(found)].verdict.tolist() == ["holds"]
    blamed = found[found.explained_by.notna()]
    assert set(blamed[blamed.rhs < 12].explained_by) == {"store"}
    assert set(blamed[blamed.lhs >= 12].explained_by) == {"basket_size"}
    assert len(blamed) >= 22
    assert noted(pairs)["tried"]["columns"] == ["basket_size", "store", "weekday", "thin"]
    assert noted(pairs)["too_thin"]["columns"] == ["id"]


def test_a_column_that_gives_the_size_is_not_tried(db):
    till = kinds.at_a_till(kinds.noise(np.random.default_rng(3), 5000, 30))
    counted = replace(till, columns=till.columns | {"lines": till.held.sum(axis=1)})
    pairs = opened(db, counted).pairs(stratify="auto")
    assert noted(pairs)["tried"]["columns"] == ["basket_size", "store"]


@pytest.mark.parametrize("way", ["lists", "bits"])
def test_two_confounders_at_once(db, way):
    with forcing(candidates=way):
        baskets = opened(db, kinds.by_store_and_season(np.random.default_rng(4)))
        pairs = baskets.pairs(top=10, stratify="auto")
    found, named = pairs.df(), baskets.pairs(top=10, stratify=["store", "season"]).df()
    assert set(found.explained_by.dropna()) == {"store and season"}
    pd.testing.assert_frame_equal(found[list(COLUMNS)], named[list(COLUMNS)])
    assert list(pairs.strata(top=1).df().stratum) == ["0, 0", "0, 1", "1, 0", "1, 1"]


def test_both_ways_of_counting_agree(db):
    baskets = db.baskets(random_shop(1), basket="invoice", item="product", weight="times")
    found = []
    for way in "lists", "bits":
        with forcing(candidates=way):
            rules = baskets.rules(0.08, by="season", stratify="auto")
        found.append((rules.df(), rules.strata().df()))
    assert found[0][0].explained_by.nunique() > 1
    for one, other in zip(*found, strict=True):
        pd.testing.assert_frame_equal(one, other)


def test_nothing_to_try_and_nothing_to_check(db):
    baskets = db.baskets([["a", "b"], ["c", "d"]] * 20)
    rules = baskets.rules(stratify="auto")
    assert set(rules.df().verdict) == {"holds"} and rules.df().explained_by.isna().all()
    assert "nothing_tried" in noted(rules) and len(rules.strata()) == 4
    none = db.baskets(random_shop(1), basket="invoice", item="product").rules(0.99, stratify="auto")
    assert list(none.df())[-1] == "explained_by" and len(none) == len(none.strata()) == 0
