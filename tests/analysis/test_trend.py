import numpy as np
import pandas as pd
import pytest

import corrsql
from tests.analysis.made import COLUMNS, lines, ticks
from tests.notes import noted
from tests.shops import random_shop

START = pd.Timestamp("2024-01-01")


def dated(db, held, days, **columns):
    facts = {"day": START + pd.to_timedelta(days, "D"), **columns}
    customer = "who" if columns else None
    return db.baskets(lines(held, **facts), **COLUMNS, time="day", customer=customer)


@pytest.mark.parametrize(
    ("period", "by"),
    [("day", None), ("week", "store"), ("month", None), ("quarter", "store"), ("year", None)],
)
def test_the_counts_are_those_of_pandas(db, connection, period, by):
    shop = random_shop(5, baskets=200)
    # A basket's lines are hours apart, whole months have none, and some baskets have no time.
    days = shop.invoice % 20 + shop.invoice % 3 * 200 - 10 + shop.price / 10
    shop["day"] = (START + pd.to_timedelta(days, "D")).where(shop.invoice % 17 > 0)
    connection.from_df(shop).create("sales")
    baskets = db.baskets("sales", basket="invoice", item="product", time="day", weight="times")
    rules = baskets.rules(0.1, max_len=3, by=by, top=2)
    rules.save("few")

    shop["store"] = shop.store.fillna("none")
    each = shop[shop.times > 0].groupby("invoice")
    each = each.agg(
        held=("product", set), day=("day", "min"), n=("times", "max"), store=("store", "max")
    )
    each["period"] = each.day.dt.to_period(period[0].upper())
    expected = []
    for rule in rules.df().fillna({"store": "none"}).itertuples():
        own = each[each.store == rule.store] if by else each
        sides = {*rule.lhs, *rule.rhs}, set(rule.lhs), set(rule.rhs)
        counts = pd.DataFrame({n: own.n * own.held.map(s.issubset) for n, s in enumerate(sides)})
        counts = counts.assign(n=own.n).groupby(own.period).sum()
        counts = counts.reindex(pd.period_range(each.period.min(), each.period.max()), fill_value=0)
        confidence = counts[0] / counts[1]
        columns = {"period": counts.index.start_time, "count": counts[0], "n": counts.n}
        columns |= {"confidence": confidence, "lift": confidence * counts.n / counts[2]}
        expected.append(pd.DataFrame(columns))
    expected = pd.concat(expected, ignore_index=True)
    for result in (rules, db.result("few")):
        found = result.trend(period)
        assert list(found.df())[bool(by) :] == ["lhs", "rhs", *expected, "trend_p"]
        pd.testing.assert_frame_equal(found.df()[list(expected)], expected, check_dtype=False)
        assert noted(found)["undated"]["baskets"] == each.n[each.day.isna()].sum()


@pytest.mark.parametrize("period", ["day", "month"])
def test_growth_and_seasons_are_no_trend(db, period):
    rng = np.random.default_rng(1)
    held, _ = ticks(1)
    days = (365 * np.sqrt(rng.random(len(held)))).astype(int)
    held[:, 2:6] |= (days > 334)[:, None] & (rng.random((len(held), 4)) < 0.4)
    held[:, 20:22] = rng.random((len(held), 1)) < 0.01
    trend = dated(db, held, days).pairs(top=200).trend(period)
    assert trend.df().trend_p.min() > 0.05


def test_customers_who_come_and_go_are_no_trend(db):
    held, who = ticks(2, baskets=8000, customers=300)
    days = who + np.random.default_rng(2).integers(0, 40, len(who))
    assert dated(db, held, days).pairs().trend().df().trend_p.min() < 1e-4
    assert dated(db, held, days, who=who).pairs().trend().df().trend_p.min() > 0.05


def test_a_drift_and_a_single_month_are_found_and_drawn(db):
    rng = np.random.default_rng(3)
    held, _ = ticks(3, baskets=20_000)
    days = rng.integers(0, 366, len(held))
    held[:, 5] = np.where(held[:, 4], rng.random(len(held)) < 0.07 + days / 1500, held[:, 5])
    held[:, 7] |= held[:, 6] & (days // 30 == 6)
    trend = dated(db, held, days).pairs(top=50).trend("month")
    moving = trend.filter("trend_p <= 0.05").df()
    assert set(zip(moving.lhs, moving.rhs, strict=True)) == {("i4", "i5"), ("i6", "i7")}
    trend.save("trend")
    panels = db.result("trend").plot().to_dict()["concat"]
    assert [panel["title"]["subtitle"][:5] for panel in panels] == ["moves"] * 2 + ["no su"] * 4
    assert len(trend.plot(lhs="i4", rhs="i5").to_dict()["concat"]) == 1


def test_what_has_no_trend(db):
    held, who = ticks(4, baskets=500)
    undated = db.baskets(lines(held), **COLUMNS).pairs(top=3)
    with pytest.raises(corrsql.InputError, match="time="):
        undated.trend()
    assert len(undated.trend("year", source=dated(db, held, who))) == 3 * 2
    with pytest.raises(corrsql.InputError, match="Did you mean 'month'"):
        undated.trend("monthly")
    with pytest.raises(corrsql.LimitError, match="longer period"):
        dated(db, held, who * 180).rules(min_count=1).trend("day")
