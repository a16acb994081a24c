"""Chooses a model's terms: each covariate plainly, and the bends, steps and products it needs.

The search is forward selection, as in MARS (Friedman, 1991). A term is kept if the treatment or
the outcome needs it, which is the double selection of Belloni, Chernozhukov and Hansen (2014).
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from corrsql.bias.models.features import Factor, Features, Term
from corrsql.bias.models.least_squares import LeastSquares
from corrsql.bias.models.sample import Array, Sample

_ROUNDS = 6
_SHORTLIST = 10
_MOST_ADDED = 80
_UNITS_A_TERM = 5
_LONGEST_PRODUCT = 3
# Products are sought of so many terms, those that matter most.
_MOST_PARENTS = 32
# The values of the factors that are screened at once.
_MOST_VALUES = 60_000_000


class Misfit(NamedTuple):
    """What a model leaves unexplained in each row."""

    residual: Array
    # Up to a constant; 0 in the rows that the model is not of.
    variance: Array
    coefficients: Array
    # On the same design, weighted by the variance.
    fit: LeastSquares


def linear_misfits(
    sample: Sample, design: Array, targets: Sequence[str], absorbed: Sequence[str], rows: Array
) -> Iterator[Misfit]:
    """Of least squares in these rows, within the groups of the `absorbed` columns."""
    fit = LeastSquares(design, sample.weight * rows, [sample[each] for each in absorbed])
    for target in targets:
        values = rows * (sample[target] - sample[target][rows].mean())
        residual = rows * fit.residuals(values)
        # What is left of a perfect fit is rounding.
        if residual @ residual > 1e-18 * (values @ values):
            yield Misfit(residual, 1.0 * rows, fit.coefficients(values), fit)


def select(
    sample: Sample, features: Features, misfits: Callable[[Array], Iterable[Misfit]], units: float
) -> list[Term]:
    """`misfits` fits the models to a design. `units` are the observations that limit them."""
    terms, bank = features.plain_terms(), features.bank[: _MOST_VALUES // len(sample)]
    limit = len(terms) + min(_MOST_ADDED, int(units / _UNITS_A_TERM) - len(terms) // 2)
    if not bank or limit <= len(terms):
        return terms
    factors = features.matrix([(each,) for each in bank], np.float32)
    factors -= factors.mean(axis=0)
    with np.errstate(all="ignore"):
        screen = _Screen(features, bank, factors, factors * factors)
        for _ in range(_ROUNDS):
            design, found = features.matrix(terms), []
            for misfit in misfits(design):
                strongest = np.argsort(-np.abs(misfit.coefficients) * misfit.fit.spreads)
                parents = _parents([terms[each] for each in strongest])
                score = misfit.residual * sample.weight
                ranked = screen.shortlist(parents, (score / score.std()).astype(np.float32))
                shortlist = [each for each in dict.fromkeys(ranked) if each not in terms]
                # The best of m useless candidates has a statistic of about 2 ln m.
                tried = [len(bank) * len(parents) ** (len(each) > 1) for each in shortlist]
                bars = 2 * np.log(tried) + 2
                picked = _forward(sample, features.matrix(shortlist), misfit, bars)
                found += [shortlist[each] for each in picked]
            terms = list(dict.fromkeys([*terms, *found]))[:limit]
            if not found or len(terms) == limit:
                break
    return terms


def _parents(strongest_first: list[Term]) -> list[Term]:
    """The terms to multiply further. A product of three may show in none of its pairs."""
    lines = [each[0] for each in strongest_first if len(each) == 1 and each[0].shape == "line"]
    pairs = [tuple(sorted(pair)) for pair in combinations(lines[:5], 2)]
    short = [each for each in strongest_first if len(each) < _LONGEST_PRODUCT]
    return list(dict.fromkeys([*short, *pairs]))[:_MOST_PARENTS]


class _Screen(NamedTuple):
    """Ranks thousands of candidates roughly, by two matrix products."""

    features: Features
    bank: list[Factor]
    factors: Array
    squares: Array

    def shortlist(self, parents: list[Term], score: Array) -> Iterator[Term]:
        scores = self.features.matrix(parents, np.float32)
        scores = np.column_stack([score, (scores - scores.mean(axis=0)) * score[:, np.newaxis]])
        clarity = (scores.T @ self.factors) ** 2 / ((scores * scores).T @ self.squares)
        clarity = np.nan_to_num(clarity, posinf=0)
        yield from ((self.bank[each],) for each in np.argsort(-clarity[0])[:_SHORTLIST])
        yield from ((each,) for each in self.features.best_steps(score))
        best = np.argsort(-clarity[1:], axis=None)[:_SHORTLIST]
        for rank, (parent, factor) in enumerate(zip(*np.divmod(best, len(self.bank)), strict=True)):
            yield (self.bank[factor],)
            steps = [] if rank else self.features.best_steps(scores[:, parent + 1])
            yield from (
                tuple(sorted((*parents[parent], each))) for each in (self.bank[factor], *steps)
            )


def _forward(sample: Sample, candidates: Array, misfit: Misfit, bars: Array) -> Iterator[int]:
    """The candidates whose score statistic passes its bar, given the design and those before."""
    weight, residual = sample.weight * misfit.variance, misfit.residual
    size = weight @ candidates**2
    candidates = misfit.fit.residuals(candidates)
    while len(bars):
        spread = weight @ candidates**2
        score = (sample.weight * residual) @ candidates
        variance = np.maximum(
            spread * (sample.weight @ residual**2) / weight.sum(),
            (sample.by_unit(candidates * residual[:, np.newaxis]) ** 2).sum(axis=0),
        )
        margin = np.where((spread > 1e-8 * size) & (variance > 0), score**2 / variance - bars, -1)
        if not margin[best := int(margin.argmax())] > 0:
            return
        yield best
        chosen = candidates[:, best] / spread[best]
        residual = residual - misfit.variance * chosen * score[best]
        candidates = candidates - np.outer(chosen, (weight * candidates[:, best]) @ candidates)
