"""`trend` and `changes` test the adjusted lift of checked rules, so a shifting mix is no change."""

import numpy as np
import pytest

from tests.notes import noted
from tests.plans.test_chance import long_table, opened

A_MONTH = 6000


def months(seed, harbour_shares, copies):
    """Items 0 to 3 sell at the harbour, and item 0 brings item 1 with each month's chance."""
    rng = np.random.default_rng(seed)
    month = np.repeat(np.arange(len(copies)), A_MONTH)
    harbour = rng.random(len(month)) < np.array(harbour_shares)[month]
    shares = np.full((len(month), 20), 0.12)
    shares[:, :4] = np.where(harbour, 0.3, 0.03)[:, None]
    held = rng.random(shares.shape) < shares
    held[:, 1] |= held[:, 0] & (rng.random(len(month)) < np.array(copies)[month])
    first = (np.datetime64("2024-01") + month).astype("datetime64[D]")
    day = (first + rng.integers(28, size=len(month))).astype(object)
    return long_table(held, store=np.where(harbour, "harbour", "town"), day=day)


def pairs(db, lines, stratify):
    return opened(db, lines, time="day").pairs(top=6, stratify=stratify)


def moving(trend):
    frame = trend.df().query("trend_p <= 0.05")
    assert noted(trend)["moving"]["moving"] == len(frame.groupby(["lhs", "rhs"]))
    return set(zip(frame.lhs, frame.rhs, strict=True))


SHIFTING = [0.15, 0.3, 0.45, 0.6]


def test_a_shifting_mix_moves_the_lift_of_unchecked_rules(db):
    assert len(moving(pairs(db, months(0, SHIFTING, [0] * 4), None).trend())) == 6
    old, new = (pairs(db, months(seed, [SHIFTING[seed]], [0]), None) for seed in (0, 3))
    assert len(new.changes(old)) == 6


@pytest.mark.parametrize("stratify", ["store", "auto"])
def test_a_shifting_mix_is_no_trend(db, stratify):
    trend = pairs(db, months(0, SHIFTING, [0] * 4), stratify).trend()
    assert moving(trend) == set()
    assert noted(trend)["moving"]["adjusted"]
    means = trend.df().groupby("period")[["lift", "adjusted_lift"]].mean()
    assert means.lift.iloc[0] > 1.5 * means.lift.iloc[-1]
    assert np.allclose(means.adjusted_lift, 1, atol=0.2)


@pytest.mark.parametrize("stratify", ["store", "auto"])
def test_a_link_that_begins_is_a_trend_fresh_and_saved(db, tmp_path, stratify):
    months(1, SHIFTING, [0, 0, 0.5, 0.5]).to_csv(tmp_path / "sales.csv", index=False)
    found = pairs(db, tmp_path / "sales.csv", stratify)
    found.save("pairs")
    assert moving(found.trend()) == moving(db.result("pairs").trend()) == {("0", "1")}


@pytest.mark.parametrize("stratify", ["store", "auto"])
def test_a_shifting_mix_is_no_change_but_a_new_link_is(db, stratify):
    old = pairs(db, months(2, [0.15], [0]), stratify)
    assert len(pairs(db, months(3, [0.6], [0]), stratify).changes(old)) == 0
    old.save("old")
    changed = pairs(db, months(4, [0.6], [0.7]), stratify).changes("old").df()
    assert changed[["lhs", "rhs", "change"]].to_numpy().tolist() == [[0, 1, "changed"]]
