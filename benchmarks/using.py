"""How well rules serve once they are found: python -m benchmarks.using hits|changes|trend [RUNS]

`hits` mines four fifths of each shop's baskets, and evaluates on the rest. `changes` and `trend`
give the share of seeded runs with a false claim where nothing changes, and of those that find a
planted change.
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

import corrsql
from benchmarks.data import in_memory
from benchmarks.harness import print_row
from tests.analysis.made import COLUMNS, lines, ticks

SHOPS = {"groceries": 0.002, "retail": 0.0003, "online_retail": 0.005, "BMS-WebView-1": 0.001}
SEARCHES: dict[str, Callable[[Any], Any]] = {
    "`rules(min_count=8, max_len=3)`": lambda baskets: baskets.rules(min_count=8, max_len=3),
    "`pairs(top=30)`": lambda baskets: baskets.pairs(top=30),
}


def hits(_: int) -> None:
    print_row("Data", "min_support", "rules", "filled", "popular", header=True)
    for name, support in SHOPS.items():
        with corrsql.connect(in_memory(name)) as db:
            mined, held_out = (
                db.baskets("lines", **COLUMNS, where=f"md5_number(basket::TEXT) % 5 {test} 0")
                for test in ("<>", "=")
            )
            rows = mined.rules(support, max_len=3, max_rhs=1).evaluate(held_out).df().itertuples()
            rates = (f"{row.hit_rate:.3f} ± {(row.high - row.low) / 2:.3f}" for row in rows)
            print_row(name, support, *rates)


def _is_planted(rows: pd.DataFrame) -> bool:
    return any(
        {*np.ravel(row.lhs), *np.ravel(row.rhs)} == {"i0", "i1"} for row in rows.itertuples()
    )


def _changes(db: Any, seed: int, search: Any, customers: int | None, saved: bool) -> list[bool]:
    held, who = ticks(seed, baskets=12_000, customers=customers)
    later, rng = who % 2 == 1, np.random.default_rng([seed, 1])

    def mined(half: Any, name: str) -> Any:
        rows = lines(held[half], who=who[half])
        rules = search(db.baskets(rows, **COLUMNS, customer="who" if customers else None))
        if saved:
            rules.save(name, replace=True)
        return db.result(name) if saved else rules

    old = mined(~later, "old")
    false = len(mined(later, "new").changes(old)) > 0
    held[later & (rng.random(len(held)) < held[:, :2].all(axis=1).mean()), :2] = True
    return [false, _is_planted(mined(later, "new").changes(old).df())]


def changes(runs: int) -> None:
    print_row("Search", "Baskets", "False claims", "A doubling found", header=True)
    for customers, saved, told in (
        (None, False, "independent"),
        (None, True, "gone after saving"),
        (1000, False, "of 1,000 customers"),
    ):
        for name, search in SEARCHES.items():
            with corrsql.connect() as db:
                found = [_changes(db, seed, search, customers, saved) for seed in range(runs)]
            print_row(name, told, *(f"{share:.0%}" for share in np.mean(found, axis=0)))


def _trend(db: Any, seed: int, period: str, customers: int | None) -> list[bool]:
    held, who = ticks(seed, baskets=12_000, customers=customers)
    rng = np.random.default_rng([seed, 1])
    if customers:
        days = who * 300 // customers + rng.integers(0, 65, len(who))
    else:
        days = (365 * np.sqrt(rng.random(len(held)))).astype(int)
        held[:, 2:6] |= (days > 334)[:, None] & (rng.random((len(held), 4)) < 0.4)
    dates = pd.Timestamp("2025-01-01") + pd.to_timedelta(days, "D")

    def moving() -> Any:
        rows = lines(held, who=who, day=dates)
        baskets = db.baskets(rows, **COLUMNS, time="day", customer="who" if customers else None)
        return baskets.pairs().trend(period).filter("trend_p <= 0.05").df()

    false = len(moving()) > 0
    # Item 1 keeps its share, and by the year's end goes only with item 0.
    share = held[:, 1].mean()
    tied = held[:, 0] & (rng.random(len(held)) < share / held[:, 0].mean())
    held[:, 1] = np.where(rng.random(len(held)) < days / 365, tied, held[:, 1])
    return [false, _is_planted(moving())]


def trend(runs: int) -> None:
    print_row("Period", "Baskets", "False claims", "A drift found", header=True)
    for customers, told in (
        (None, "growing, with a season"),
        (1000, "of customers who come and go"),
    ):
        for period in ("day", "month"):
            with corrsql.connect() as db:
                found = [_trend(db, seed, period, customers) for seed in range(runs)]
            print_row(period, told, *(f"{share:.0%}" for share in np.mean(found, axis=0)))


if __name__ == "__main__":
    table, runs = [*sys.argv[1:], "100"][:2]
    {"hits": hits, "changes": changes, "trend": trend}[table](int(runs))
