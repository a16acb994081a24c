"""Seeded baskets in which nothing changes, unless it is planted."""

import numpy as np
import pandas as pd

COLUMNS = {"basket": "basket", "item": "item"}


def ticks(seed, baskets=6000, items=30, customers=None):
    """Items 0 and 1 go together. Each customer has five favourites, and some come often."""
    rng = np.random.default_rng(seed)
    shares = np.tile(0.25 / np.arange(1, items + 1) ** 0.7, (baskets, 1))
    who = np.arange(baskets)
    if customers:
        visits = rng.lognormal(0, 0.8, customers)
        who = rng.choice(customers, baskets, p=visits / visits.sum())
        favourites = rng.random((customers, items)).argsort(axis=1) < 5
        shares = np.where(favourites[who], 0.5, shares / 3)
    held = rng.random(shares.shape) < shares
    held[rng.random(baskets) < 0.03, :2] = True
    return held, who


def lines(held, **facts):
    """With a line of no item for each basket, so that the empty ones count."""
    basket, item = np.nonzero(np.column_stack([held, np.ones(len(held))]))
    names = np.array([*(f"i{number}" for number in range(held.shape[1])), None])
    columns = {name: np.asarray(values)[basket] for name, values in facts.items()}
    return pd.DataFrame({"basket": basket, "item": names[item], **columns})
