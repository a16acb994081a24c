"""What a model's terms are made of. sql/bias/models/scoring.sql computes the same for every row."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from corrsql.bias.models.sample import Array, Sample
from corrsql.bias.variables import ROWS_TO_TELL_APART, Variable
from corrsql.columns.kinds import FEW_VALUES

# The quantiles at which a quantity's line may bend.
_KNOTS = (0.005, 0.03, 0.1, 0.25, 0.5, 0.75, 0.9, 0.97, 0.995)
_ROWS_BEYOND_A_KNOT = 20
# A number with few values also gets an indicator for each, if they are these or well filled.
_ALWAYS_INDICATED = 6


class Factor(NamedTuple):
    column: str
    shape: Literal["line", "above", "below", "step", "is", "missing"]
    at: float = 0.0


# A product of factors.
Term = tuple[Factor, ...]


class Scale(NamedTuple):
    # Values are clipped to those of the sample, so that no product runs wild on an outlier.
    low: float
    high: float
    # It also stands in for a missing value.
    centre: float
    spread: float
    has_missing: bool
    # Whether it is a quantity of over two values.
    bends: bool


def kinds_of(variables: Iterable[Variable]) -> dict[str, str]:
    """Each variable's column in a sample: a "quantity" or a "category". Large codes have none."""
    return {
        each.measure: "quantity" if each.is_quantity else "category"
        for each in variables
        if not each.is_large_code
    }


class Features:
    def __init__(self, sample: Sample, kinds: Mapping[str, str]) -> None:
        self._sample = sample
        self.scales: dict[str, Scale] = {}
        # The factors that are always in a model, and those that may be chosen.
        self.plain: list[Factor] = []
        self.bank: list[Factor] = []
        for column, kind in kinds.items():
            self._add(column, kind)

    def of(self, part: Sample) -> "Features":
        """The same factors, in some of the sample's rows."""
        some = Features(part, {})
        some.scales, some.plain, some.bank = self.scales, self.plain, self.bank
        return some

    @cached_property
    def _filled(self) -> dict[str, Array]:
        return {
            column: np.nan_to_num(self._sample[column], nan=scale.centre)
            if scale.has_missing
            else self._sample[column]
            for column, scale in self.scales.items()
        }

    @cached_property
    def _orders(self) -> dict[str, Array]:
        return {name: np.argsort(self._filled[name]) for name, s in self.scales.items() if s.bends}

    def matrix(self, terms: Sequence[Term], dtype: type = np.float64) -> Array:
        matrix: Array = np.empty((len(self._sample), len(terms)), dtype, order="F")
        for place, (first, *others) in enumerate(terms):
            matrix[:, place] = self._values(first)
            for factor in others:
                matrix[:, place] *= self._values(factor)
        return matrix

    def plain_terms(self) -> list[Term]:
        return [(each,) for each in self.plain]

    def best_steps(self, score: Array, most: int = 2) -> list[Factor]:
        """The thresholds across which the score changes most clearly."""
        found, weight = [], self._sample.weight
        for column, order in self._orders.items():
            below = np.cumsum(weight[order])[:-1]
            above = weight.sum() - below
            allowed = np.minimum(below, above) >= _ROWS_BEYOND_A_KNOT
            gains = np.cumsum(score[order])[:-1] ** 2 * allowed / (below * above)
            values = self._filled[column][order]
            gains[values[1:] == values[:-1]] = 0
            if gains[best := gains.argmax()] > 0:
                found.append(
                    (gains[best], Factor(column, "step", float(values[best : best + 2].mean())))
                )
        return [factor for _, factor in sorted(found, reverse=True)[:most]]

    def _add(self, column: str, kind: str) -> None:
        values = self._sample[column]
        missing = np.isnan(values)
        known, weight = values[~missing], self._sample.weight[~missing]
        if not len(known):
            return
        # Sorting is far quicker where no weights must follow.
        order = np.argsort(known) if np.ptp(weight) else slice(None)
        known, rows = np.sort(known), np.cumsum(weight[order])

        def quantile(share: float) -> float:
            return float(known[np.searchsorted(rows, share * rows[-1], "right")])

        low, middle, high = map(quantile, (0.1, 0.5, 0.9))
        spread = (high - low) / 2.56 or float(known.std()) or 1.0
        distinct = known[np.append(True, known[1:] > known[:-1])]
        bends = kind == "quantity" and len(distinct) > 2
        self.scales[column] = Scale(
            float(known[0]), float(known[-1]), middle, spread, bool(missing.any()), bends
        )
        plain = [Factor(column, "missing")] if missing.any() else []
        if kind == "category":
            plain += [Factor(column, "is", float(value)) for value in distinct[1:]]
        elif len(distinct) > 1:
            plain.insert(0, Factor(column, "line"))
        if kind == "quantity" and 2 < len(distinct) <= FEW_VALUES:
            indicators = [Factor(column, "is", float(value)) for value in distinct]
            affordable = max(_ALWAYS_INDICATED, 2 * self._sample.scarcer_units / ROWS_TO_TELL_APART)
            plain += indicators[1:-1] if len(distinct) <= affordable else []
            self.bank += [each for each in indicators if each not in plain]
        if bends:
            knots = {
                quantile(q): q for q in _KNOTS if min(q, 1 - q) * rows[-1] >= _ROWS_BEYOND_A_KNOT
            }
            self.bank += [
                Factor(column, "above" if q >= 0.5 else "below", at)
                for at, q in knots.items()
                if known[0] < at < known[-1]
            ]
            self.bank += [Factor(column, "step", middle)] if middle < known[-1] else []
        self.plain += plain
        self.bank += plain

    def _values(self, factor: Factor) -> Array:
        values, scale = self._filled[factor.column], self.scales[factor.column]
        match factor.shape:
            case "line":
                return (values - scale.centre) / scale.spread
            case "above":
                return np.maximum(values - factor.at, 0) / scale.spread
            case "below":
                return np.maximum(factor.at - values, 0) / scale.spread
            case "step":
                return values > factor.at
            case "is":
                return np.equal(values, factor.at)
            case "missing":
                return np.isnan(self._sample[factor.column])
