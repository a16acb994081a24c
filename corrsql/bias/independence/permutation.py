"""Draws contingency tables with their margins fixed, as shuffling a column within strata would."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from corrsql.errors import LimitError

_MOST_ROWS = 10**9  # NumPy's limit for a hypergeometric draw.
_MOST_CELLS_IN_MEMORY = 4_000_000
# What one call of SciPy's sampler costs, in steps of the loop that serves all strata at once.
_STEPS_PER_CALL = 5
_FEW_STEPS = 400


class Strata:
    """The strata of one test. Given the margins, G is twice the sum of n ln n, less a constant."""

    def __init__(self, margins: Sequence[Any]) -> None:
        self.observed = 2 * math.fsum(stratum.observed for stratum in margins)
        self.sampled = len(margins) < margins[0].strata
        self._margins = [(stratum.x_totals, stratum.y_totals) for stratum in margins]
        self.cells = sum(len(xs) * len(ys) for xs, ys in self._margins)
        if max(sum(xs) for xs, _ in self._margins) >= _MOST_ROWS:
            raise LimitError(
                f"The permutation test takes fewer than {_MOST_ROWS:,} rows in a stratum. "
                "Filter the rows, or merge the rare values."
            )

    def draw(self, draws: int, generator: np.random.Generator) -> NDArray[np.float64]:
        """Values to compare with `observed`, under independence."""
        strata = len(self._margins)
        height, width = (max(map(len, side)) for side in zip(*self._margins, strict=True))
        padded = strata * (height + width)
        together = (
            height * width <= _FEW_STEPS + _STEPS_PER_CALL * strata
            and padded <= _MOST_CELLS_IN_MEMORY
        )
        sampler = self._all_at_once if together else self._one_by_one
        batch = max(1, _MOST_CELLS_IN_MEMORY // (padded if together else height * width))
        return 2 * np.concatenate(
            [sampler(min(batch, draws - done), generator) for done in range(0, draws, batch)]
        )

    def _one_by_one(self, draws: int, generator: np.random.Generator) -> NDArray[np.float64]:
        """Patefield's algorithm, for a few large tables."""
        from scipy.stats import random_table

        terms = np.zeros(draws)
        for xs, ys in self._margins:
            tables = random_table.rvs(xs, ys, size=draws, random_state=generator)
            terms += xlogy(tables, tables).sum(axis=(1, 2))
        return terms

    def _all_at_once(self, draws: int, generator: np.random.Generator) -> NDArray[np.float64]:
        """For many small tables: fill one cell of every table at each step."""
        xs, ys = sorted(map(_padded, zip(*self._margins, strict=True)), key=len)
        unplaced = np.repeat(ys[:, :, np.newaxis], draws, axis=2)
        terms = np.zeros(draws)
        for row in xs[:-1]:
            wanted = np.repeat(row[:, np.newaxis], draws, axis=1)
            further_right = unplaced.sum(axis=0)
            for column, totals in zip(unplaced, ys, strict=True):
                live = np.flatnonzero((row > 0) & (totals > 0))
                further_right[live] -= column[live]
                cell = generator.hypergeometric(column[live], further_right[live], wanted[live])
                column[live] -= cell
                wanted[live] -= cell
                terms += xlogy(cell, cell).sum(axis=0)
        terms += xlogy(unplaced, unplaced).sum(axis=(0, 1))
        return terms


def _padded(margins: Sequence[list[int]]) -> NDArray[np.int64]:
    """One column a stratum, filled out with zeros."""
    lengths = np.array([len(margin) for margin in margins])
    padded = np.zeros((len(margins), lengths.max()), dtype=np.int64)
    padded[np.arange(lengths.max()) < lengths[:, np.newaxis]] = np.concatenate(margins)
    return padded.T
