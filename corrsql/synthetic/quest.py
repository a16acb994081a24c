"""Agrawal and Srikant's synthetic baskets, such as T10.I4.D100K."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from corrsql.arguments import whole_number
from corrsql.errors import InputError

_NAME = re.compile(r"T(\d+)\.?I(\d+)\.?D(\d+)([KM]?)", re.IGNORECASE)
_SCALE = {"": 1, "K": 1_000, "M": 1_000_000}
# The paper's settings: the share of a pattern taken from the one before it, and the chance of
# dropping one more of a pattern's items.
_MEAN_OVERLAP = 0.5
_CORRUPTION_MEAN, _CORRUPTION_VARIANCE = 0.5, 0.1
_ROWS_A_BATCH = 2_000_000


@dataclass(frozen=True)
class Quest:
    basket_size: int
    pattern_size: int
    baskets: int
    items: int = 1000
    patterns: int = 2000
    # Item k is drawn in proportion to k ** -skew. The paper's items are all equally likely.
    skew: float = 0.0
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("basket_size", "pattern_size", "baskets", "items", "patterns"):
            whole_number(name, getattr(self, name))
        whole_number("seed", self.seed, least=0)
        if not 0 <= self.skew <= 10:
            raise InputError(f"skew must be from 0 to 10, not {self.skew!r}.")

    @classmethod
    def named(cls, name: str, **settings: Any) -> Self:
        match = _NAME.fullmatch(name)
        if not match:
            raise InputError(
                f"{name!r} does not describe a data set. Write it like T10.I4.D100K: baskets of "
                "10 items on average, made of patterns of 4, and 100,000 of them."
            )
        baskets = int(match[3]) * _SCALE[match[4].upper()]
        return cls(int(match[1]), int(match[2]), baskets, **settings)

    def batches(self) -> Iterator[pd.DataFrame]:
        """The rows (basket, item), a few million at a time, with no repeated row."""
        random = np.random.default_rng(self.seed)
        patterns = self._patterns(random)
        weights = random.exponential(size=self.patterns)
        corruption = random.normal(_CORRUPTION_MEAN, _CORRUPTION_VARIANCE**0.5, self.patterns)
        step = max(1, _ROWS_A_BATCH // self.basket_size)
        for first in range(0, self.baskets, step):
            sizes = np.maximum(random.poisson(self.basket_size, min(step, self.baskets - first)), 1)
            basket, item = _fill(random, sizes, patterns, weights, corruption.clip(0, 0.99))
            keys = np.sort(basket * self.items + item)
            basket, item = np.divmod(keys[np.diff(keys, prepend=-1) > 0], self.items)
            yield pd.DataFrame({"basket": basket + first + 1, "item": item + 1})

    def _patterns(self, random: np.random.Generator) -> list[NDArray[np.int64]]:
        popularity = np.cumsum(np.arange(1, self.items + 1, dtype=float) ** -self.skew)
        patterns = [np.empty(0, dtype=np.int64)]
        for size in np.maximum(random.poisson(self.pattern_size, self.patterns), 1):
            overlap = round(size * min(random.exponential(_MEAN_OVERLAP), 1))
            shared = random.permutation(patterns[-1])[:overlap]
            fresh = np.searchsorted(popularity, random.random(size - len(shared)) * popularity[-1])
            patterns.append(np.union1d(shared, fresh))
        return patterns[1:]


def _fill(
    random: np.random.Generator,
    sizes: NDArray[np.int64],
    patterns: list[NDArray[np.int64]],
    weights: NDArray[np.float64],
    corruption: NDArray[np.float64],
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Deal a stream of corrupted patterns into baskets of about these sizes."""
    lengths = np.array([len(pattern) for pattern in patterns])
    starts, flat = np.cumsum(lengths) - lengths, np.concatenate(patterns)
    # Each draw keeps at least one item, so this many are enough whatever the corruption.
    drawn = random.choice(len(patterns), sizes.sum() + len(sizes), p=weights / weights.sum())
    dropped = random.geometric(1 - corruption[drawn]) - 1
    kept = np.maximum(lengths[drawn] - dropped, 1)

    # A pattern that overflows a basket stays in it about half the time, as in the paper.
    ends = np.searchsorted(np.cumsum(kept) - kept / 2, np.cumsum(sizes))
    order = np.arange(len(sizes))
    ends = np.maximum.accumulate(np.maximum(ends - order, 1)) + order
    drawn, kept = drawn[: ends[-1]], kept[: ends[-1]]
    basket = np.repeat(order, np.diff(ends, prepend=0))

    # Shuffle each draw's items, and keep the first few.
    draw = np.repeat(np.arange(len(drawn)), lengths[drawn])
    first = (np.cumsum(lengths[drawn]) - lengths[drawn])[draw]
    place = np.arange(len(draw)) - first
    shuffled = place[np.argsort(draw + random.random(len(draw)), kind="stable")]
    chosen = place < kept[draw]
    return basket[draw[chosen]], flat[(starts[drawn][draw] + shuffled)[chosen]]
