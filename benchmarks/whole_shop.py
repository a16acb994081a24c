"""A seeded shop in which every cause of a false finding acts at once, beside 13 true links.

Given the causes and its leader, if it has one, an item is independent of all that do not follow it.
No item has two leaders, so a longer rule only restates the links and the causes.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator

# Two years of whole weeks, from a Monday.
FIRST_DAY, WEEKS = np.datetime64("2023-01-02"), 104
DAYS = 7 * WEEKS
FLAGS = ("coupon", "by_app", "by_car", "with_child", "self_service")
# The hub, the chain, the drugs and six pairs take 22 items, and the causes need others.
LINKED, FEWEST_ITEMS = 22, 40


@dataclass(frozen=True)
class WholeShop:
    # basket, item (a number) and the basket's columns.
    lines: pd.DataFrame
    # The names of two of those columns.
    customer: str
    time: str
    # Every pair that is directly linked.
    links: set[frozenset[int]]
    # The items on which each cause acts. Appetite acts on all, and is not listed.
    causes: dict[str, frozenset[int]]
    # The columns that follow from the items.
    consequences: tuple[str, ...]
    # What else the seed drew, to tell why a shop went wrong.
    features: dict[str, Any]


class Link(NamedTuple):
    """The leader brings its follower with the chance `copy`, or multiplies its `odds`."""

    leader: int
    copy: float = 0
    odds: float = 1


def whole_shop(seed: int, baskets: int = 40_000, items: int = 120) -> WholeShop:
    if items < FEWEST_ITEMS:
        raise ValueError(f"A whole shop needs at least {FEWEST_ITEMS} items.")
    rng = np.random.default_rng(seed)
    features = _features(rng)
    # The order in which items are dealt: a leader comes before its followers.
    order = rng.permutation(items).tolist()
    hub, chain, drug = order[:4], order[4:7], order[7:10]
    dear, *pairs = (order[first : first + 2] for first in range(10, LINKED, 2))
    led = [*((hub[0], item) for item in hub[1:]), chain[:2], chain[1:], drug[:2], dear, *pairs]
    links = {follower: _link(rng, leader, features["copies"]) for leader, follower in led}
    # The harmful drug brings its event, and a companion that is seldom taken without it.
    links[drug[2]] = Link(drug[0], copy=rng.uniform(0.4, 0.6))

    shares, recorded = _shares(rng, order, baskets, features)
    shares[drug[2]] /= 10
    columns, appetite, effects = _visits(rng, int(1.1 * baskets / recorded) + 100, features)
    # Three pairs share a cause. Staples have none, since they could not sell eight times as well.
    shared = dict(zip(rng.permutation(list(effects)).tolist(), pairs[:3], strict=False))
    ordinary = np.flatnonzero(shares <= max(0.15, np.median(shares)))
    causes = {}
    for cause in effects:
        drawn = dict.fromkeys([*shared.get(cause, ()), *rng.permutation(ordinary).tolist()])
        causes[cause] = frozenset(list(drawn)[: rng.integers(3, 6)])

    held = np.zeros((items, len(appetite)), dtype=bool)
    for item in order:
        acting = [effects[cause] for cause in effects if item in causes[cause]]
        odds = _scaled(np.prod([appetite, *acting], axis=0), shares[item])
        held[item] = _dealt(rng, odds, held, links.get(item))

    kept = np.flatnonzero(held.any(axis=0))[:baskets]
    kept = kept[np.argsort(columns["second"][kept])]
    basket, item = np.nonzero(held.T[kept])
    restricted = rng.choice(ordinary, 4, replace=False)
    consequences = _consequences(rng, basket, item, dear, restricted, features["quantities"])
    customer = "customer_id" if features["telling_name"] else "ref"
    time = "sold_at" if features["timestamps"] else "day"
    table = pd.DataFrame({name: values[kept] for name, values in columns.items()} | consequences)
    table["second"] = _times(table["second"].to_numpy(), features["timestamps"])
    lines = table.rename(columns={"customer": customer, "second": time}).take(basket)
    lines.insert(0, "basket", basket)
    lines.insert(1, "item", item)
    return WholeShop(
        lines.reset_index(drop=True),
        customer,
        time,
        {frozenset((link.leader, follower)) for follower, link in links.items()},
        causes | {"hub": frozenset(hub), "chain": frozenset(chain), "drug": frozenset(drug)},
        tuple(consequences),
        features | {"dear": sorted(dear), "id_checked": sorted(restricted.tolist())},
    )


def _features(rng: Generator) -> dict[str, Any]:
    def between(low: float, high: float) -> float:
        return round(rng.uniform(low, high), 2)

    return {
        "stores": int(rng.integers(3, 9)),
        "customers": int(rng.integers(1500, 8001)),
        "loyalty": min(between(0.6, 1.1), 1.0),
        "anonymous": max(between(-0.4, 0.4), 0.0),
        "size": between(3, 10),
        "skew": between(0.3, 0.9),
        # The spread of appetite's logarithm, by customer and again by visit.
        "appetite": between(0.3, 0.55),
        # The share of links that copy. The others multiply odds.
        "copies": between(0, 1),
        "temperature_by_basket": rng.random() < 0.5,
        "timestamps": rng.random() < 0.5,
        "quantities": rng.random() < 0.5,
        "telling_name": rng.random() < 0.5,
    }


def _link(rng: Generator, leader: int, copies: float) -> Link:
    if rng.random() < copies:
        return Link(leader, copy=rng.uniform(0.2, 0.5))
    return Link(leader, odds=rng.uniform(4, 10))


def _shares(
    rng: Generator, order: list[int], baskets: int, features: dict[str, Any]
) -> tuple[np.ndarray, float]:
    """Each item's share of the visits, and the share of visits on which anything is bought."""
    spread, recorded = np.sqrt(2) * features["appetite"], 1.0
    appetite = rng.lognormal(-(spread**2) / 2, spread, 2000)
    for _ in range(5):
        recorded = 1 - np.exp(-features["size"] * recorded * appetite).mean()
    # Common enough to meet 25 times by chance, so that the weakest link is plain.
    linked = np.clip(np.sqrt(25 / baskets), 0.015, 0.05) * rng.uniform(1, 1.6, LINKED)
    others = np.arange(2, len(order) - LINKED + 2) ** -features["skew"]
    # The links add about a fifth to their items' lines.
    others *= (features["size"] * recorded - 1.2 * linked.sum()) / others.sum()
    shares = np.empty(len(order))
    shares[order] = np.concatenate([linked, np.minimum(others, 0.6)])
    return shares, recorded


def _visits(
    rng: Generator, visits: int, features: dict[str, Any]
) -> tuple[dict[str, Any], np.ndarray, dict[str, np.ndarray]]:
    """The visits' columns, their appetite, and what each cause multiplies its items' odds by."""
    stores, customers = features["stores"], features["customers"]
    keenness = rng.lognormal(0, 0.7, customers)
    customer = rng.choice(customers, visits, p=keenness / keenness.sum())
    home = rng.integers(stores, size=customers)[customer]
    away = (home + rng.integers(1, stores, size=visits)) % stores
    store = np.where(rng.random(visits) < features["loyalty"], home, away)
    day = rng.integers(DAYS, size=visits)
    temperature = (11 - 9 * np.cos(np.arange(DAYS) * 2 * np.pi / 365) + rng.normal(0, 3, DAYS))[day]
    if features["temperature_by_basket"]:
        temperature += rng.normal(0, 2, visits)
    temperature = temperature.round(1)
    flags = rng.random((len(FLAGS), visits)) < rng.uniform(0.25, 0.5, (len(FLAGS), 1))
    appetite = rng.lognormal(0, features["appetite"], customers)[customer]
    appetite *= rng.lognormal(0, features["appetite"], visits)

    def promoted(cell: np.ndarray, cells: int) -> np.ndarray:
        chosen = rng.permutation(cells) < cells * rng.uniform(0.05, 0.15)
        return np.where(chosen[cell], rng.uniform(7, 8), 1)

    effects = {
        "store": np.where(store == rng.integers(stores), 8, 1),
        "week": promoted(day // 7, WEEKS),
        "week in one store": promoted(day // 7 * stores + store, WEEKS * stores),
        "launch": day >= 2 * DAYS / 3,
        "temperature": np.exp(rng.uniform(0.1, 0.15) * temperature),
        "flags": np.exp(0.7 * flags.sum(axis=0)),
        "taste": np.where(rng.random(customers) < 0.15, 10, 1)[customer],
    }
    # Who shows no card still has an appetite and a taste.
    anonymous = rng.random(visits) < features["anonymous"]
    columns = {
        "customer": pd.arrays.IntegerArray(customer, anonymous),
        "second": day * 86_400 + rng.integers(8 * 3600, 21 * 3600, size=visits),
        "store": np.array([f"S{number}" for number in range(stores)], dtype=object)[store],
        "temperature": temperature,
        **dict(zip(FLAGS, flags, strict=True)),
    }
    return columns, appetite, effects


def _scaled(odds: np.ndarray, share: float) -> np.ndarray:
    """The odds, times what brings their mean chance near to `share`."""
    sample, scale = odds[:4000], share / odds.mean()
    for _ in range(6):
        scale *= share / (1 - 1 / (1 + scale * sample)).mean()
    return scale * odds


def _dealt(rng: Generator, odds: np.ndarray, held: np.ndarray, link: Link | None) -> np.ndarray:
    if link is None:
        return rng.random(len(odds)) * (1 + odds) < odds
    # Nothing brings an item before its launch.
    led = held[link.leader] & (odds > 0)
    copied = led & (rng.random(len(odds)) < link.copy)
    return copied | _dealt(rng, np.where(led, link.odds * odds, odds), held, None)


def _consequences(
    rng: Generator,
    basket: np.ndarray,
    item: np.ndarray,
    dear: list[int],
    restricted: np.ndarray,
    quantities: bool,
) -> dict[str, np.ndarray]:
    prices = rng.lognormal(1, 0.6, max(item.max(), *dear) + 1).round(2)
    prices[dear] = rng.uniform(20, 35, 2).round(2)
    quantity = 1 + rng.poisson(0.5 * quantities, len(item))
    total = np.bincount(basket, prices[item] * quantity).round(2)
    checked = np.bincount(basket, np.isin(item, restricted)) > 0
    return {"total": total, "free_delivery": total > 40, "id_checked": checked}


def _times(seconds: np.ndarray, timestamps: bool) -> np.ndarray:
    """What DuckDB reads as a TIMESTAMP, or as a DATE."""
    if timestamps:
        return (FIRST_DAY + seconds.astype("timedelta64[s]")).astype("datetime64[us]")
    return (FIRST_DAY + np.arange(DAYS)).astype(object)[seconds // 86_400]
