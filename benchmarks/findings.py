"""Seeded whole shops: how often `findings` makes no false claim, and how many true links it finds.

A finding is false if it is a pair that is not linked, or any longer rule. The customer and the time
are named where the seed is even; elsewhere they are only columns of the table.
"""

import argparse
import statistics
import time
import warnings
from typing import NamedTuple

import corrsql
from benchmarks.harness import print_row
from benchmarks.whole_shop import WholeShop, whole_shop


class Outcome(NamedTuple):
    named: bool
    false: set[frozenset[int]]
    missed: set[frozenset[int]]
    links: int
    seconds: float


def search(shop: WholeShop, *, named: bool) -> Outcome:
    names = {"customer": shop.customer, "time": shop.time} if named else {}
    with corrsql.connect() as db, warnings.catch_warnings(action="ignore"):
        started = time.perf_counter()
        result = db.baskets(shop.lines, basket="basket", item="item", **names).findings(top=None)
        seconds = time.perf_counter() - started
        rules = result.relation.select("lhs || rhs").fetchall()
    found = {frozenset(items) for (items,) in rules}
    return Outcome(named, found - shop.links, shop.links - found, len(shop.links), seconds)


def print_errors(seed: int, shop: WholeShop, outcome: Outcome) -> None:
    def with_causes(item: int) -> str:
        causes = ", ".join(cause for cause, items in shop.causes.items() if item in items)
        return f"{item} ({causes})" if causes else str(item)

    if outcome.false or outcome.missed:
        features = ", ".join(f"{name}={value}" for name, value in shop.features.items())
        print(f"seed {seed}: named={outcome.named}, {features}")
    for error, sets in ("false", outcome.false), ("missed", outcome.missed):
        for items in sorted(map(sorted, sets)):
            print(f"seed {seed}: {error} {' + '.join(map(with_causes, items))}", flush=True)


def print_figures(label: str, outcomes: list[Outcome]) -> None:
    if outcomes:
        print_row(
            label,
            len(outcomes),
            f"{statistics.fmean(not one.false for one in outcomes):.1%}",
            f"{statistics.fmean(len(one.false) for one in outcomes):.2f}",
            f"{1 - sum(len(one.missed) for one in outcomes) / sum(o.links for o in outcomes):.1%}",
            f"{statistics.median(one.seconds for one in outcomes):.2f}",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shops", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--baskets", type=int, default=40_000)
    parser.add_argument("-v", "--verbose", action="store_true", help="print each error")
    options = parser.parse_args()
    outcomes = []
    for seed in range(options.first_seed, options.first_seed + options.shops):
        shop = whole_shop(seed, options.baskets)
        outcomes.append(search(shop, named=seed % 2 == 0))
        if options.verbose:
            print_errors(seed, shop, outcomes[-1])
    figures = ("With no false finding", "False findings a shop", "True links found", "Median, s")
    print_row("Customer and time", "Shops", *figures, header=True)
    print_figures("named", [one for one in outcomes if one.named])
    print_figures("not named", [one for one in outcomes if not one.named])
    print_figures("all", outcomes)


if __name__ == "__main__":
    main()
