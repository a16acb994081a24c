"""A seeded shop as a data frame, and its baskets as Python sets."""

import random
from typing import NamedTuple

import pandas as pd


def random_shop(seed, baskets=500, products=8):
    """Stores that sell different things, one of them NULL; repeated lines, and empty baskets."""
    chance = random.Random(seed)
    names = [f"p{number}" for number in range(products)]
    shares = {
        store: [chance.choice([0, 0.1, 0.3, 0.7]) for _ in names] for store in ("n", "s", "w", None)
    }
    rows = []
    for invoice in range(baskets):
        store, season = chance.choice(list(shares)), chance.choice(["dry", "wet"])
        held = [
            name
            for name, share in zip(names, shares[store], strict=True)
            if chance.random() < share
        ]
        held += names[:4] * (chance.random() < 0.15)
        held += [f"rare{invoice}"] * (chance.random() < 0.3)
        times = chance.choice([0, 1, 1, 2, 5, 100])
        for product in held or [None]:
            rows.append((invoice, product, store, season, times, chance.randint(-2, 40) / 4))
    chance.shuffle(rows)
    return pd.DataFrame(rows, columns=["invoice", "product", "store", "season", "times", "price"])


class Basket(NamedTuple):
    invoice: int
    items: set
    weight: int
    facts: dict
    # product, price.
    lines: list


def baskets_of(shop, by=None, weight=None):
    """The baskets of each group, by a tuple that is empty without `by`."""
    baskets = {}
    for row in shop.astype(object).where(shop.notna(), None).to_dict("records"):
        fresh = Basket(row["invoice"], set(), row[weight] if weight else 1, row, [])
        basket = baskets.setdefault(row["invoice"], fresh)
        if row["product"] is not None:
            basket.items.add(row["product"])
            basket.lines.append((row["product"], row["price"]))
    groups = {}
    for _, basket in sorted(baskets.items()):
        if basket.weight:
            groups.setdefault((basket.facts[by],) if by else (), []).append(basket)
    return groups


def items_of(side):
    return frozenset([side] if isinstance(side, str) else side)


def records(result):
    relation = result.relation
    return [dict(zip(relation.columns, row, strict=True)) for row in relation.fetchall()]
