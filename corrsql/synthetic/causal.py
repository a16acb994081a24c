"""Duan et al.'s simulation: independent items, some of which then cause others.

Which itemsets are truly correlated is known, so a measure's ranking can be marked against it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from corrsql.arguments import whole_number
from corrsql.errors import InputError, LimitError

# Before any cause acts, item k is in this share of the baskets, divided by k.
_COMMONEST = 0.2
_CELLS_A_BATCH = 10_000_000
_MOST_ITEMS = 10_000
_MOST_TRUE_ITEMSETS = 1_000_000


@dataclass(frozen=True)
class CauseAndEffect:
    baskets: int = 100_000
    items: int = 100
    links: int = 50
    seed: int = 0

    def __post_init__(self) -> None:
        whole_number("baskets", self.baskets)
        whole_number("items", self.items, least=2)
        whole_number("links", self.links, least=0)
        whole_number("seed", self.seed, least=0)
        if self.items > _MOST_ITEMS:
            raise LimitError(f"The simulation takes at most {_MOST_ITEMS:,} items.")
        most = min(self.items * (self.items - 1) // 2, _MOST_ITEMS)
        if self.links > most:
            raise InputError(f"With {self.items:,} items, links must be at most {most:,}.")

    def batches(self) -> Iterator[pd.DataFrame]:
        """The rows (basket, item). A basket with no item is one row whose item is missing."""
        random = np.random.default_rng([self.seed, 1])
        chances = _COMMONEST / np.arange(1, self.items + 1)
        step = _CELLS_A_BATCH // self.items
        for first in range(0, self.baskets, step):
            size = min(step, self.baskets - first)
            holds = random.random((self.items, size)) < chances[:, None]
            for cause, effect, chance in self._graph[0]:
                holds[effect] |= holds[cause] & (random.random(size) < chance)
            basket, item = np.nonzero(np.vstack([~holds.any(axis=0), holds]).T)
            items = pd.arrays.IntegerArray(item, mask=item == 0)
            yield pd.DataFrame({"basket": basket + first + 1, "item": items})

    def lines(self) -> pd.DataFrame:
        return pd.concat(self.batches(), ignore_index=True)

    def causes(self) -> pd.DataFrame:
        """The links: `cause`, `effect`, and the `probability` that the one brings the other."""
        links = [(cause + 1, effect + 1, chance) for cause, effect, chance in self._graph[0]]
        return pd.DataFrame(links, columns=["cause", "effect", "probability"])

    def truth(self) -> pd.DataFrame:
        """Every `itemset` of two or more items that all lie on one chain of causes."""
        downstream = [np.flatnonzero(row).tolist() for row in self._graph[1]]
        chains = [[item] for item in range(self.items)]
        found: list[list[int]] = []
        while chains:
            more = sum(len(downstream[chain[-1]]) for chain in chains)
            if len(found) + more > _MOST_TRUE_ITEMSETS:
                raise LimitError(
                    f"These links make over {_MOST_TRUE_ITEMSETS:,} correlated itemsets. "
                    "Use fewer links or more items."
                )
            chains = [[*chain, item] for chain in chains for item in downstream[chain[-1]]]
            found.extend(sorted(item + 1 for item in chain) for chain in chains)
        return pd.DataFrame({"itemset": sorted(found)})

    @cached_property
    def _graph(self) -> tuple[list[tuple[int, int, float]], NDArray[np.bool_]]:
        """The links, each after those that lead to its cause, and which items reach which."""
        random = np.random.default_rng([self.seed, 0])
        reaches = np.zeros((self.items, self.items), dtype=bool)
        chances: dict[tuple[int, int], float] = {}
        while len(chances) < self.links:
            cause, effect = random.integers(self.items, size=2).tolist()
            if cause == effect or reaches[effect, cause] or (cause, effect) in chances:
                continue
            chances[cause, effect] = random.random()
            upstream = [cause, *np.flatnonzero(reaches[:, cause])]
            reaches[upstream] |= reaches[effect]
            reaches[upstream, effect] = True
        ancestors = reaches.sum(axis=0)
        links = [(cause, effect, chance) for (cause, effect), chance in chances.items()]
        return sorted(links, key=lambda link: ancestors[link[0]]), reaches
