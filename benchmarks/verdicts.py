"""Seeded simulations: how often a search makes a false claim, and how often it finds a true one.

    python -m benchmarks.verdicts [--auto] [WORD ...]

A WORD picks the kinds of data whose names hold it. The runs of a kind are the groups of one call.
With --auto, the kinds that name their strata are checked by stratify="auto" instead.
"""

import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

import corrsql
from benchmarks import kinds
from benchmarks.harness import print_row
from benchmarks.kinds import PLANTED, Draw, Shop, at_a_till, planted

RUNS, RUNS_A_CALL = 200, 50
CLAIMS = ("holds", "weakens", "reverses", "appears", "mixed")
Rows = Callable[[pd.DataFrame], pd.Series]


def items_of(found: pd.DataFrame) -> pd.Series:
    sides = [found[side] for side in ("lhs", "rhs", "itemset") if side in found]
    return pd.Series([set(np.hstack(row)) for row in zip(*sides, strict=True)], found.index, object)


def by_verdict(found: pd.DataFrame) -> pd.Series:
    return found["verdict"].isin(CLAIMS)


def by_significance(found: pd.DataFrame) -> pd.Series:
    return found["significant"]


def by_either(found: pd.DataFrame) -> pd.Series:
    return by_verdict(found) | by_significance(found)


def is_planted(found: pd.DataFrame) -> pd.Series:
    return items_of(found) == set(PLANTED)


def finds_planted(found: pd.DataFrame) -> pd.Series:
    """At a till its lift can be near 1 until the strata correct it, and then it `appears`."""
    if "verdict" in found:
        return is_planted(found) & found["verdict"].isin(("holds", "appears"))
    return is_planted(found) & found["significant"]


def is_mixed(found: pd.DataFrame) -> pd.Series:
    return found["verdict"] == "mixed"


@dataclass(frozen=True)
class Kind:
    name: str
    draw: Draw
    verb: str
    arguments: dict[str, Any] = field(default_factory=dict)
    false: Rows = by_verdict
    # Adds something real to a shop, and tells the rows that find it.
    plant: Callable[[Generator, Shop], Shop] = planted
    true: Rows = finds_planted

    def search(self, db: corrsql.Database, shops: list[Shop]) -> pd.DataFrame:
        frame = kinds.lines(shops)
        customer = "customer" if "customer" in frame else None

        def found(where: str | None = None) -> Any:
            baskets = db.baskets(
                frame, basket="basket", item="item", customer=customer, where=where
            )
            return getattr(baskets, self.verb)(by="run", **self.arguments)

        with warnings.catch_warnings(action="ignore"):
            return (
                found("later").changes(found("NOT later")) if "later" in frame else found()
            ).df()

    def rate(self, *, real: bool, runs: int = RUNS, seed: int = 0) -> float:
        """The share of runs that make a false claim; or that find something `real`, once added."""
        rng, count = np.random.default_rng([seed, real]), 0
        with corrsql.connect() as db:
            for start in range(0, runs, RUNS_A_CALL):
                shops = [self.draw(rng) for _ in range(min(RUNS_A_CALL, runs - start))]
                found = self.search(db, [self.plant(rng, one) for one in shops] if real else shops)
                count += found["run"][(self.true if real else self.false)(found)].nunique()
        return count / runs


def _till(draw: Draw) -> Draw:
    return lambda rng: at_a_till(draw(rng))


def _in_stores(*lifts: float) -> Callable[[Generator, Shop], Shop]:
    return lambda rng, shop: planted(rng, shop, np.array(lifts)[shop.columns["store"]], 100)


def _halves(rng: Generator) -> Shop:
    shop = kinds.noise(rng, items=40)
    return replace(shop, columns={"later": rng.random(len(shop.held)) < 0.5})


def _doubled(rng: Generator, shop: Shop) -> Shop:
    return planted(rng, shop, np.where(shop.columns["later"], 4, 2), 100)


def _is_longer_rule(found: pd.DataFrame) -> pd.Series:
    return items_of(found).map(len) > 2


_STORE, _SIZE, _AUTO = ({"stratify": name} for name in ("store", "basket_size", "auto"))
_RULES = {"min_count": 5, "max_len": 4}
_two_stores = partial(kinds.noise, items=50, stores=2)
_substitutes = partial(planted, lift=0.3, expected=100)

KINDS = [
    Kind("noise: pairs by store", kinds.noise, "pairs", _STORE, by_either),
    Kind(
        "noise: rules by store", partial(kinds.noise, items=60), "rules", _STORE | _RULES, by_either
    ),
    Kind("noise: correlated", partial(kinds.noise, items=40), "correlated", {}, by_significance),
    Kind(
        "noise: fully correlated",
        partial(kinds.noise, items=40),
        "fully_correlated",
        {"maximal": False},
        by_significance,
    ),
    Kind("noise: rare items", kinds.reports, "pairs", _STORE, by_either),
    Kind("noise: 2,000 thin strata", partial(kinds.noise, items=50, stores=2000), "pairs", _STORE),
    Kind("stores differ", kinds.by_store, "pairs", _STORE),
    Kind(
        "stores differ, at a till: rules",
        _till(partial(kinds.by_store, items=20)),
        "rules",
        _STORE | _RULES,
    ),
    Kind("stores differ, at a till: auto", _till(kinds.by_store), "pairs", _AUTO),
    Kind("stores and seasons differ: auto", kinds.by_store_and_season, "pairs", _AUTO),
    Kind("size: 100 items at a till", _till(partial(kinds.noise, items=100)), "pairs", _SIZE),
    Kind("size: 3 items at a till", _till(partial(kinds.noise, items=3)), "rules", _SIZE | _RULES),
    Kind("size: 8 items swapped, rules of up to 4", kinds.same_margins, "rules", _SIZE | _RULES),
    Kind("size: appetite", kinds.by_appetite, "pairs", _SIZE),
    Kind("size: appetite, 10 items", partial(kinds.by_appetite, items=10), "rules", _SIZE | _RULES),
    Kind("size: appetite, uneven", partial(kinds.by_appetite, uneven=0.4), "pairs", _SIZE),
    Kind(
        "size: unrelated errands, and substitutes",
        kinds.by_errands,
        "pairs",
        _SIZE | {"direction": "negative"},
        plant=_substitutes,
    ),
    Kind(
        "size: appetite, and substitutes",
        partial(kinds.by_appetite, items=40),
        "rules",
        _SIZE | {"min_count": 5, "max_len": 2},
        plant=_substitutes,
    ),
    Kind(
        "size: some items suit small baskets",
        lambda rng: kinds.size_first(rng, rng.geometric(0.3, 5000), uneven=0.4),
        "pairs",
        _SIZE,
    ),
    Kind(
        "size: boxes of 3 or 12",
        lambda rng: kinds.size_first(rng, rng.choice([3, 12], 3000)),
        "pairs",
        _SIZE,
        plant=kinds.planted_instead,
    ),
    Kind(
        "substitutes: 5 items at a till",
        _till(partial(kinds.noise, items=5)),
        "pairs",
        _STORE | {"direction": "negative"},
        by_either,
        _substitutes,
    ),
    Kind("customers: pairs by store", kinds.regulars, "pairs", _STORE, by_either),
    Kind(
        "customers: rules by store",
        partial(kinds.regulars, items=30),
        "rules",
        _STORE | {"min_count": 5, "max_len": 3},
        by_either,
    ),
    Kind(
        "mixed: a pair in one store only",
        lambda rng: _in_stores(2.2, 1)(rng, _two_stores(rng)),
        "rules",
        _STORE | {"min_count": 30, "max_len": 2},
        is_mixed,
        lambda rng, _: _in_stores(2.2, 0.2)(rng, _two_stores(rng)),
        lambda found: is_planted(found) & is_mixed(found),
    ),
    Kind(
        "productive: one cause",
        kinds.one_cause,
        "rules",
        {"min_count": 5, "max_len": 3, "rhs": 2, "productive": True},
        _is_longer_rule,
        lambda rng, _: kinds.one_cause(rng, interaction=2),
        lambda found: items_of(found) == {0, 1, 2},
    ),
    Kind(
        "changes: two random halves",
        _halves,
        "rules",
        {"min_count": 10, "max_len": 3},
        lambda found: found["run"].notna(),
        _doubled,
        is_planted,
    ),
]


def main(words: list[str]) -> None:
    print_row("data", "runs with a false claim", "runs that find the true one", header=True)
    chosen = KINDS
    if "--auto" in words:
        words.remove("--auto")
        named = [kind for kind in KINDS if kind.arguments.get("stratify", "auto") != "auto"]
        chosen = [replace(kind, arguments=kind.arguments | _AUTO) for kind in named]
    for kind in chosen:
        if not words or any(word in kind.name for word in words):
            print_row(kind.name, *(f"{kind.rate(real=real):.1%}" for real in (False, True)))


if __name__ == "__main__":
    main(sys.argv[1:])
