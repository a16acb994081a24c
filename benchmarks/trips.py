"""Seeded whole shops: how often `findings` is right about substitutes, and about what comes next.

Each shop gets three planted pairs, and at random some things that only look like them.
"""

import argparse
import statistics
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator

import corrsql
from benchmarks.harness import print_row
from benchmarks.whole_shop import WholeShop, whole_shop

PLANTED = 3


class Outcome(NamedTuple):
    false: set[Any]
    missed: set[Any]


def _visits(shop: WholeShop) -> pd.DataFrame:
    return shop.lines.drop(columns="item").drop_duplicates("basket").reset_index(drop=True)


def _with(shop: WholeShop, lines: pd.DataFrame, added: dict[int, np.ndarray]) -> pd.DataFrame:
    """The lines, and further items in the visits that are marked for them."""
    visits = _visits(shop)
    return pd.concat([lines, *(visits[held].assign(item=item) for item, held in added.items())])


def _taste(rng: Generator, shop: WholeShop, share: float) -> np.ndarray:
    """For each visit, whether its customer is among a share of them."""
    customers = _visits(shop)[shop.customer].fillna(0).to_numpy(int)
    return (rng.random(customers.max() + 1) < share)[customers]


def with_substitutes(rng: Generator, shop: WholeShop) -> tuple[pd.DataFrame, set[Any]]:
    visits, added = _visits(shop), {}
    count, elapsed = len(visits), np.linspace(0, 2, len(visits))
    for brand in range(1000, 1000 + 2 * PLANTED, 2):
        # Bought by everybody, or only by some, who then make the two seem to go together.
        needed = (rng.random(count) < rng.uniform(0.3, 0.6)) & _taste(
            rng, shop, rng.uniform(0.2, 1)
        )
        first, both = rng.random(count) < rng.uniform(0.35, 0.65), rng.random(count) < 0.02
        added |= {brand: needed & (first | both), brand + 1: needed & (~first | both)}
    draws = rng.random((2, count)) < 0.3
    opposed = {
        "seasons": np.cos(2 * np.pi * elapsed) > 0,
        "one code replaces another": elapsed > rng.uniform(0.6, 1.4),
        "different people": _taste(rng, shop, 0.5),
        "different stores": (visits["store"] < "S2").to_numpy(),
    }
    for number, when in enumerate(opposed.values()):
        if rng.random() < 0.6:
            added |= {2000 + 2 * number: draws[0] & when, 2001 + 2 * number: draws[1] & ~when}
            draws = rng.random((2, count)) < 0.3
    lines = _with(shop, shop.lines, added)
    # Fuel is bought on trips of its own, now and then with a snack.
    fuel = visits.sample(frac=rng.uniform(0, 0.2), random_state=rng).eval(
        f"basket = basket + {count}"
    )
    snacks = fuel.sample(frac=0.2, random_state=rng)
    lines = pd.concat([lines, fuel.assign(item=3000), snacks.assign(item=3001)])
    return lines, {frozenset((brand, brand + 1)) for brand in range(1000, 1000 + 2 * PLANTED, 2)}


def with_sequences(rng: Generator, shop: WholeShop) -> tuple[pd.DataFrame, set[Any]]:
    visits, added = _visits(shop), {}
    count, customer = len(visits), visits[shop.customer]
    for first in range(1000, 1000 + 2 * PLANTED, 2):
        added[first] = rng.random(count) < rng.uniform(0.03, 0.1)
        after = pd.Series(added[first]).groupby(customer).shift().eq(True).to_numpy()
        added[first + 1] = rng.random(count) < np.where(after, rng.uniform(0.2, 0.4), 0.04)
    # A taste for two items that lasts some of a customer's visits, and then goes.
    spell = customer.fillna(0).astype(int) * 1000 + visits.groupby(customer).cumcount() // 4
    in_phase = rng.random(count)[pd.factorize(spell)[0]] < rng.uniform(0, 0.2)
    added |= {item: rng.random(count) < np.where(in_phase, 0.5, 0.02) for item in (2000, 2001)}
    planted = {(first, first + 1) for first in range(1000, 1000 + 2 * PLANTED, 2)}
    return _with(shop, shop.lines, added), planted


KINDS: dict[str, tuple[Callable[..., Any], dict[str, str], Callable[..., Any]]] = {
    "substitutes": (with_substitutes, {"direction": "negative"}, frozenset),
    "sequences": (with_sequences, {"then": "next"}, tuple),
}


def search(kind: str, seed: int, baskets: int = 40_000, *, plant: bool = True) -> Outcome:
    planting, asked, form = KINDS[kind]
    shop = whole_shop(seed, baskets)
    lines, planted = planting(np.random.default_rng(seed), shop) if plant else (shop.lines, set())
    lines = lines.drop(columns=list(shop.consequences)) if plant else lines
    with corrsql.connect() as db, warnings.catch_warnings(action="ignore"):
        opened = db.baskets(
            lines, basket="basket", item="item", customer=shop.customer, time=shop.time
        )
        rules = opened.findings(top=None, **asked).relation.select("lhs || rhs").fetchall()
    found = {form(items) for (items,) in rules}
    return Outcome(found - planted, planted - found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kinds", nargs="*", choices=KINDS, default=list(KINDS))
    parser.add_argument("--shops", type=int, default=40)
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--plain", action="store_true", help="add nothing to the shops")
    options = parser.parse_args()
    print_row("Asked for", "Shops", "With no false finding", "Planted pairs found", header=True)
    for kind in options.kinds:
        outcomes = []
        for seed in range(options.first_seed, options.first_seed + options.shops):
            outcomes.append(search(kind, seed, plant=not options.plain))
            if any(outcomes[-1]):
                print(f"seed {seed}: {outcomes[-1]}", flush=True)
        missed = sum(len(each.missed) for each in outcomes) / PLANTED / len(outcomes)
        clean = statistics.fmean(not each.false for each in outcomes)
        print_row(kind, len(outcomes), f"{clean:.1%}", "" if options.plain else f"{1 - missed:.1%}")


if __name__ == "__main__":
    main()
