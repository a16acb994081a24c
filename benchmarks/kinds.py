"""Seeded shops in which no two items go together, though many seem to."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from numpy.random import Generator

# The items that `planted` adds.
PLANTED = (9001, 9002)


@dataclass(frozen=True)
class Shop:
    # A row for each basket, and a column for each item.
    held: np.ndarray
    # Each basket's store, customer and so on.
    columns: dict[str, np.ndarray] = field(default_factory=dict)
    records_empty: bool = True
    # The names of the last items. The others are numbered.
    last: tuple[int, ...] = ()


Draw = Callable[[Generator], Shop]


def lines(shops: Iterable[Shop]) -> pd.DataFrame:
    """run, basket, item and the shops' columns. A recorded empty basket has a NULL item."""
    frames, start = [], 0
    for run, shop in enumerate(shops):
        baskets, items = shop.held.shape
        empty = ~shop.held.any(axis=1) & shop.records_empty
        basket, place = np.nonzero(np.column_stack([shop.held, empty]))
        names = np.array([*range(items - len(shop.last)), *shop.last, 0], dtype=np.int32)
        item = pd.arrays.IntegerArray(names[place], place == items)
        more = {name: values[basket] for name, values in shop.columns.items()}
        frames.append(pd.DataFrame({"run": run, "basket": start + basket, "item": item, **more}))
        start += baskets
    return pd.concat(frames, ignore_index=True)


def shares(items: int, commonest: float = 0.2) -> np.ndarray:
    return commonest / np.arange(1, items + 1) ** 0.7


def dealt(rng: Generator, chances: np.ndarray, baskets: int) -> np.ndarray:
    return rng.random((baskets, chances.shape[-1]), dtype=np.float32) < chances


def at_a_till(shop: Shop) -> Shop:
    return replace(shop, records_empty=False)


def planted(rng: Generator, shop: Shop, lift: float | np.ndarray = 3, expected: float = 20) -> Shop:
    """With two more items, which would meet `expected` times by chance."""
    baskets = len(shop.held)
    share = np.sqrt(expected / baskets)
    one = rng.random(baskets) < share
    other = rng.random(baskets) < share * np.where(one, lift, (1 - lift * share) / (1 - share))
    return replace(shop, held=np.column_stack([shop.held, one, other]), last=PLANTED)


def planted_instead(rng: Generator, shop: Shop) -> Shop:
    """The same, but each takes another item's place, so that no basket's size changes."""
    fuller = planted(rng, shop)
    held = fuller.held.copy()
    for added in held[:, -2:].T:
        baskets = np.flatnonzero(added)
        others = held[baskets, :-2]
        held[baskets, (others * rng.random(others.shape)).argmax(axis=1)] = False
    return replace(fuller, held=held)


def noise(
    rng: Generator, baskets: int = 10_000, items: int = 200, stores: int = 3, commonest: float = 0.2
) -> Shop:
    held = dealt(rng, shares(items, commonest), baskets)
    return Shop(held, {"store": rng.integers(stores, size=baskets)})


def by_store(rng: Generator, baskets: int = 10_000, items: int = 60, stores: int = 4) -> Shop:
    """Each store has its own favourites. The weekday is noise."""
    store = rng.integers(stores, size=baskets)
    liking = np.where(np.arange(items) % stores == np.arange(stores)[:, None], 3, 0.3)
    held = dealt(rng, (shares(items) * liking)[store], baskets)
    return Shop(held, {"store": store, "weekday": rng.integers(7, size=baskets)})


def by_store_and_season(rng: Generator, baskets: int = 20_000, items: int = 16) -> Shop:
    """Each item has its store and its season, and neither alone accounts for a pair."""
    store, season = rng.integers(2, size=(2, baskets, 1))
    item = np.arange(items)
    liking = np.where(item % 2 == store, 1.9, 0.1) * np.where(item // 2 % 2 == season, 1.9, 0.1)
    return Shop(dealt(rng, 0.08 * liking, baskets), {"store": store[:, 0], "season": season[:, 0]})


def by_appetite(rng: Generator, baskets: int = 10_000, items: int = 100, uneven: float = 0) -> Shop:
    """Some shoppers buy more of everything; if `uneven`, of some items more so than of others."""
    appetite = rng.lognormal(-0.32, 0.8, (baskets, 1))
    slopes = 1 + uneven * rng.uniform(-1, 1, items)
    return Shop(dealt(rng, shares(items) * appetite**slopes, baskets), records_empty=False)


def by_errands(rng: Generator, baskets: int = 6000, errands: int = 8) -> Shop:
    """Items 0 to 2 are one errand and do go together, as do 3 to 5 and so on."""
    wanted = np.repeat(rng.random((baskets, errands)) < 0.1, 3, axis=1)
    held = dealt(rng, np.where(wanted, 0.7, 0.03), baskets)
    return Shop(np.column_stack([held, dealt(rng, shares(20), baskets)]), records_empty=False)


def swapped(rng: Generator, held: np.ndarray, rounds: int = 12) -> np.ndarray:
    """Baskets trade items at random, in twos, keeping each basket's size and each item's count."""
    held, half = held.copy(), len(held) // 2
    for _ in range(rounds):
        order = rng.permutation(len(held))
        first, second = order[:half], order[half : 2 * half]
        shared = held[first] & held[second]
        trade, item = np.nonzero(held[first] ^ held[second])
        to_first = held[first[trade], item][np.lexsort((rng.random(len(trade)), trade))]
        held[first] = held[second] = shared
        held[np.where(to_first, first[trade], second[trade]), item] = True
    return held


def same_margins(rng: Generator, baskets: int = 5000, items: int = 8) -> Shop:
    return Shop(swapped(rng, by_appetite(rng, baskets, items).held), records_empty=False)


def size_first(rng: Generator, sizes: np.ndarray, items: int = 60, uneven: float = 0) -> Shop:
    """Each basket takes its size in items, one by one. If `uneven`, some suit small baskets."""
    weights = shares(items) * sizes[:, None] ** rng.normal(0, uneven, items)
    turns = rng.exponential(size=weights.shape) / weights
    last = np.take_along_axis(np.sort(turns), np.minimum(sizes, items)[:, None] - 1, axis=1)
    return Shop(turns <= last)


def regulars(rng: Generator, customers: int = 500, visits: int = 20, items: int = 100) -> Shop:
    """Customers who come back for their own unrelated favourites, each to one store."""
    favourites = rng.random((customers, items)) < shares(items, 0.5)
    customer = np.repeat(np.arange(customers), 1 + rng.poisson(visits - 1, customers))
    held = dealt(rng, np.where(favourites, 0.4, 0.005)[customer], len(customer))
    return Shop(held, {"customer": customer, "store": customer % 3})


def reports(rng: Generator, baskets: int = 3000, items: int = 600) -> Shop:
    """A sparse table, like reports of drugs and events: most items are seen a few times."""
    held = dealt(rng, 0.15 / np.arange(1, items + 1) ** 0.8, baskets)
    return Shop(held, {"store": rng.integers(8, size=baskets)})


def one_cause(rng: Generator, baskets: int = 5000, interaction: float = 1) -> Shop:
    """Item 0 causes item 2, and item 1 is often with 0. An `interaction` lets 1 add to it."""
    cause = rng.random(baskets) < 0.2
    companion = rng.random(baskets) < np.where(cause, 0.5, 0.05)
    effect = rng.random(baskets) < np.where(
        cause, np.where(companion, 0.3 * interaction, 0.3), 0.03
    )
    return Shop(np.column_stack([cause, companion, effect, dealt(rng, shares(7), baskets)]))
