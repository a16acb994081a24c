"""Weighted least squares within groups, for many targets on one design."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from corrsql.bias.models.sample import Array, numbered

_ROUNDS = 8
# The indicators of so few groups are quicker as a plain matrix.
_FEW_GROUPS = 32


class LeastSquares:
    """Regressions on one design, within the groups of each of `absorbed`.

    The design is large, so its groups' effects are kept beside it and not taken off.
    """

    def __init__(self, design: Array, weight: Array, absorbed: Sequence[Array] = ()) -> None:
        self._design, self._weight = design, weight
        self._groups = groups = _Groups(weight, absorbed)
        sums = groups.sums(design)
        self._effects = effects = groups.effects(sums)
        scaled = design if (weight == 1).all() else design * np.sqrt(weight)[:, np.newaxis]
        whole, shared = scaled.T @ scaled, sums.T @ effects
        gram = whole - shared - shared.T + effects.T @ (groups.gram @ effects)
        self.spreads = np.sqrt(np.diag(gram).clip(0))
        # A column that is constant within the groups has only rounding left.
        root = whitening(gram, np.sqrt(np.diag(whole)) + 1e-150)
        self.inverse = root @ root.T
        self.freedom = weight.sum() - root.shape[1] - groups.freedom

    def coefficients(self, targets: Array) -> Array:
        products = self._design.T @ (targets.T * self._weight).T
        return np.asarray(self.inverse @ (products - self._effects.T @ self._groups.sums(targets)))

    def residuals(self, targets: Array) -> Array:
        """Of one column, or of several."""
        groups = self._groups
        centred = targets - groups.members @ groups.effects(groups.sums(targets))
        slopes = self.coefficients(centred)
        centred -= self._design @ slopes
        return np.asarray(centred + groups.members @ (self._effects @ slopes))


class _Groups:
    """The indicators of several groupings of the rows. With none, all the rows are one group."""

    def __init__(self, weight: Array, absorbed: Sequence[Array]) -> None:
        codes = [numbered(each) for each in absorbed if np.ptp(each)] or [
            np.zeros(len(weight), int)
        ]
        starts = np.cumsum([0, *(each.max() + 1 for each in codes)])
        self._parts = [slice(*ends) for ends in pairwise(starts)]
        self.freedom = starts[-1] - len(codes) + 1
        columns = (np.column_stack(codes) + starts[:-1]).ravel()
        members = csr_array(
            (np.ones(len(columns)), columns, np.arange(len(weight) + 1) * len(codes))
        )
        weighted = csr_array(members.T * weight)
        self.gram = weighted @ members
        is_few = starts[-1] <= _FEW_GROUPS
        self.members: Any = members.toarray() if is_few else members
        self._weighted: Any = weighted.toarray() if is_few else weighted
        self._blocks = [self.gram[part] for part in self._parts]
        self._sizes = self.gram.diagonal() + 1e-300

    def sums(self, values: Array) -> Array:
        return np.asarray(self._weighted @ values)

    def effects(self, sums: Array) -> Array:
        """Each group's, from its sums. Groupings that cross each other are solved in turns."""
        effects = np.zeros(sums.shape)
        for _ in range(_ROUNDS if len(self._parts) > 1 else 1):
            for part, block in zip(self._parts, self._blocks, strict=True):
                effects[part] += ((sums[part] - block @ effects).T / self._sizes[part]).T
        return effects


def whitening(gram: Array, size: Array) -> Array:
    """W such that W'·gram·W is the identity, without the directions negligible beside `size`."""
    values, vectors = np.linalg.eigh(gram / np.outer(size, size))
    kept = values > 1e-10
    return np.asarray(vectors[:, kept] / np.sqrt(values[kept]) / size[:, np.newaxis])
