"""The bound on a row's weight, as sql/inference/population.sql defines it, for fitted models."""

import numpy as np

from corrsql.bias.models.sample import Array
from corrsql.engine import macros

_DEFINED = macros("inference/population")


def propensity_floor(population: str, propensities: Array, member: Array, size: Array) -> float:
    """No row's balancing weight exceeds its inverse.

    The columns are the values that are compared, the reference first. `size` is the number of
    rows that each stands for.
    """
    groups = size @ member
    least_rows = groups.min() ** _DEFINED.power / 2
    if population != "overlap":
        # These populations are fixed, so a lower cap costs none of their rows.
        return float(2 * least_rows / groups[population == "treated" :].sum())
    order = np.argsort(rarest := propensities.min(axis=1))
    rarest, size = rarest[order], size[order]
    under = np.cumsum(size * rarest) - size * rarest
    return float(min(((least_rows - under) / np.cumsum(size[::-1])[::-1]).max(), rarest[-1]))


def balancing_weights(population: str, propensities: Array, member: Array, floor: float) -> Array:
    """As sql/inference/aipw.sql gives them."""
    own = propensities[member]
    if population == "overlap":
        inclusion = np.minimum(propensities.min(axis=1) / floor, 1)
        return np.asarray(inclusion * (inclusion >= _DEFINED.least_inclusion) / own)
    target = 1 - propensities[:, 0] if population == "treated" else 1
    return np.asarray(np.minimum(target / own, 1 / floor))
