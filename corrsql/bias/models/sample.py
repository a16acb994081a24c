"""The rows that models are fitted to, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from corrsql.bias.query.study import Study
from corrsql.bias.variables import Variable
from corrsql.engine import Run, Table

Array = NDArray[Any]

# A term that so many rows do not show matters little, since a doubly robust estimate errs only by
# the product of its two models' errors.
_MOST_SEARCHED = 12_000


@dataclass(frozen=True)
class Sample:
    """Has grp, arm, weight, rate and the outcomes; exposure for a trend; and maybe cluster."""

    columns: dict[str, Array]

    @classmethod
    def fetch(
        cls,
        run: Run,
        study: Study,
        rows: Table,
        variables: Sequence[Variable] = (),
        numbers: Sequence[str] = (),
        cluster: str | None = None,
        codes: Sequence[str] = (),
    ) -> Self:
        """Each variable comes under its `measure`. The others are further columns.

        `codes` are numbered, and keep their NULLs.
        """
        ranked = [(each.key, each.measure) for each in variables if each.is_large_code]
        if cluster := cluster or ("cluster" if study.is_clustered else None):
            ranked.append((cluster, "unit"))
        frame = run.df(
            "bias/query/study.arrays",
            rows=rows,
            numbers=[
                *("grp", "arm", "weight", "rate", *numbers),
                *(each.key for each in study.outcomes),
                *(["exposure"] if study.is_trend else []),
            ],
            measured=[each for each in variables if not each.is_large_code],
            ranked=ranked,
            codes=codes,
        )
        return cls({name: frame[name].to_numpy(float, na_value=np.nan) for name in frame})

    def __getitem__(self, name: str) -> Array:
        return self.columns[name]

    def __len__(self) -> int:
        return len(self.weight)

    @property
    def weight(self) -> Array:
        return self["weight"]

    @property
    def is_clustered(self) -> bool:
        return "unit" in self.columns

    @cached_property
    def units(self) -> float:
        """How many independent observations there are."""
        return float(self._membership.shape[0] if self.is_clustered else self.weight.sum())

    @cached_property
    def scarcer_units(self) -> float:
        """Those outside the largest group, which are what limits a model of the treatment."""
        outside = self["arm"] != np.bincount(self["arm"].astype(int), self.weight).argmax()
        return self.where(outside).units if outside.any() else 0.0

    def where(self, wanted: Array) -> Self:
        if wanted.all() if wanted.dtype == bool else np.array_equal(wanted, np.arange(len(self))):
            return self
        return type(self)({name: values[wanted] for name, values in self.columns.items()})

    def with_outcome(self, key: str) -> Self:
        return self.where(~np.isnan(self[key]))

    def thinned(self) -> Array:
        """The places of the rows among which terms are sought: evenly spaced ones of each group."""
        arms = numbered(self["arm"])
        sizes = np.bincount(arms)
        if len(self) <= _MOST_SEARCHED:
            return np.arange(len(self))
        # An order by the rows' values does not depend on how the database returned them.
        values = np.nan_to_num(list(self.columns.values()))
        mixed = np.sqrt(2 + np.arange(len(values))) @ values
        order = np.lexsort((mixed, arms))
        shares = np.minimum(_MOST_SEARCHED / len(sizes) / sizes, 1)[arms[order]]
        return np.asarray(order[np.diff(np.floor(np.cumsum(shares)), prepend=0) > 0])

    def contexts(self) -> dict[int, Array]:
        """The places of each context's rows."""
        order = np.argsort(self["grp"], kind="stable")
        numbers, starts = np.unique(self["grp"][order], return_index=True)
        return dict(zip(map(int, numbers), np.split(order, starts[1:]), strict=False))

    def by_unit(self, values: Array) -> Array:
        """Independent rows, whose squares add up to the variance of the columns' weighted sums."""
        if self.is_clustered:
            return np.asarray(self._membership @ values)
        return np.asarray(values * np.sqrt(self.weight)[:, np.newaxis])

    @cached_property
    def _membership(self) -> Any:
        return csr_array((self.weight, (numbered(self["unit"]), np.arange(len(self)))))


def numbered(values: Array) -> Array:
    """The values, renumbered from 0 with no gaps."""
    return np.unique(values, return_inverse=True)[1]


def group_means(groups: Array, values: Array, weight: Array) -> Array:
    """For each row, the mean of each column in its group. The groups are `numbered`."""
    members = csr_array((weight, (groups, np.arange(len(groups)))))
    return np.asarray((members @ values) / (members.sum(axis=1)[:, np.newaxis] + 1e-300))[groups]
