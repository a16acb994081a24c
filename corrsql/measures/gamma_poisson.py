"""DuMouchel's gamma-Poisson shrinker: a count is Poisson, with a mean of lift × expected, and the
pairs' lifts come from a mixture of two gamma distributions.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special
from scipy.optimize.elementwise import find_root

Array = NDArray[np.float64]

# The logs of the shapes and rates, and the logit of the first one's weight.
_STARTS = np.log([[0.2, 2, 0.1, 4, 1 / 2], [2, 2, 0.3, 2, 1 / 10], [1, 30, 0.3, 30, 1 / 30]])
_BOUND = 12
# A faint pull towards a shape and a rate of 1. Without it, a few pairs would be fitted exactly.
_SPREAD = 10


class Prior(NamedTuple):
    # A row for each of the two components.
    shapes: Array
    rates: Array
    log_weights: Array

    @classmethod
    def fit(cls, count: Array, expected: Array, pairs: Array) -> Self:
        """To so many `pairs` with each count and expected count, given that each was seen."""

        def cost(point: Array) -> tuple[float, Array]:
            """With its gradient."""
            shapes, rates, log_weights = prior = cls._at(point)
            spread = np.log1p(expected / rates)
            seen = -np.expm1(-shapes * spread)
            terms = prior.log_joint(count, expected) - np.log(seen)
            mixed = np.logaddexp(*terms)
            shares = pairs * np.exp(terms - mixed)
            by_shape = special.digamma(shapes + count) - special.digamma(shapes) - spread / seen
            by_rate = (shapes * expected / seen - count * rates) / (rates + expected)
            slopes = [
                *(shares * shapes * by_shape).sum(axis=1),
                *(shares * by_rate).sum(axis=1),
                (shares[0] - pairs * np.exp(log_weights[0])).sum(),
            ]
            pull = point / _SPREAD**2
            return float(point @ pull / 2 - (pairs * mixed).sum()), pull - slopes

        bounds, options = [(-_BOUND, _BOUND)] * 5, {"ftol": 1e-12}
        fits = (
            optimize.minimize(cost, start, jac=True, bounds=bounds, options=options)
            for start in _STARTS
        )
        return cls._at(min(fits, key=lambda fit: fit.fun).x)

    def posterior(self, count: Array, expected: Array, share: float | None = None) -> Array:
        """The lift's geometric mean, or the lift below which it lies with the chance `share`."""
        weights = special.softmax(self.log_joint(count, expected), axis=0)
        shapes, rates = self.shapes + count, self.rates + expected
        if share is None:
            return np.asarray(np.exp((weights * (special.digamma(shapes) - np.log(rates))).sum(0)))

        def excess(lift: Array, row: NDArray[np.intp]) -> Array:
            below: Array = special.gammainc(shapes[:, row], rates[:, row] * lift)
            return np.asarray((weights[:, row] * below).sum(axis=0) - share)

        # It lies between the percentiles of the two components.
        ends = special.gammaincinv(shapes, share) / rates
        bracket = ends.min(axis=0) * 0.999, ends.max(axis=0) * 1.001 + 1e-300
        rows = np.arange(len(count))
        return np.asarray(find_root(excess, bracket, args=(rows,), tolerances={"xrtol": 1e-10}).x)

    def __str__(self) -> str:
        return " + ".join(
            f"{np.exp(log_weight):.3g} × gamma({shape:.3g}, {rate:.3g})"
            for shape, rate, log_weight in sorted(np.hstack(self), key=lambda row: row[2])
        )

    @classmethod
    def _at(cls, point: Array) -> Self:
        shapes, rates = np.exp(point[:4]).reshape(2, 2, 1)
        return cls(shapes, rates, special.log_expit(np.array([[point[4]], [-point[4]]])))

    def log_joint(self, count: Array, expected: Array) -> Array:
        """Of each component and the count, a negative binomial; but for a term that they share."""
        shapes, rates = self.shapes, self.rates
        ways: Array = special.gammaln(shapes + count) - special.gammaln(shapes)
        return np.add(
            self.log_weights + ways - shapes * np.log1p(expected / rates),
            -count * np.log(rates + expected),
        )
