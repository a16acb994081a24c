"""Tests whether columns predict the treatment or an outcome, given others, by regression.

Counting in strata runs out of rows after a few columns. These score tests take many, of any kind,
and allow for clusters.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, Self

import numpy as np
from scipy.special import chdtrc, fdtrc

from corrsql.bias.models.features import Features, Term, kinds_of
from corrsql.bias.models.least_squares import LeastSquares, whitening
from corrsql.bias.models.sample import Array, Sample, group_means, numbered
from corrsql.bias.models.terms import linear_misfits, select
from corrsql.bias.query.study import Study
from corrsql.bias.variables import Variable
from corrsql.inference.corrections import bonferroni

_MOST_ARMS_TESTED = 8
_UNITS_TO_BEND = 20
_TRAIT_LEVEL = 0.02


class Links(NamedTuple):
    """The p of a link with the treatment, and with an outcome among rows alike in the treatment."""

    treatment: float
    outcome: float


class Associations:
    """The links of any columns of the sample, among rows alike in the context and the `given`."""

    def __init__(
        self,
        study: Study,
        sample: Sample,
        given: Sequence[Variable] = (),
        terms: Sequence[Term] = (),
    ) -> None:
        """`terms` are the bends and products that matter, of the given columns and of others."""
        self._study, self._sample, self._given, self._terms = study, sample, given, terms
        features = Features(sample, kinds_of(given))
        held = features.plain_terms()
        if sample.units > _UNITS_TO_BEND * len(features.bank):
            held += [(each,) for each in features.bank if each.shape != "step"]
        # Else a product would stand in for the part of it that is given.
        held += [tuple(each for each in term if each.column in features.scales) for term in terms]
        self._design = features.matrix([each for each in dict.fromkeys(held) if each])
        self._absorbed = [
            sample["grp"],
            *(sample[each.measure] for each in given if each.is_large_code),
        ]
        self._before = LeastSquares(self._design, sample.weight, self._absorbed)
        if study.is_trend:
            treatments = [sample["exposure"]]
            both = np.column_stack([self._design, sample["exposure"] - sample["exposure"].mean()])
            self._after = LeastSquares(both, sample.weight, self._absorbed)
        else:
            arms, counts = np.unique(sample["arm"], return_counts=True)
            tested = arms[np.argsort(-counts)[: 1 if len(arms) == 2 else _MOST_ARMS_TESTED]]
            treatments = [1.0 * (sample["arm"] == arm) for arm in tested]
            self._after = LeastSquares(
                self._design, sample.weight, [*self._absorbed, sample["arm"]]
            )
        self._treatments = _residuals(self._before, treatments)
        self._outcomes = _residuals(
            self._after, [_filled(sample[each.key]) for each in study.outcomes]
        )

    @classmethod
    def refined(
        cls, study: Study, sample: Sample, given: Sequence[Variable], others: Sequence[Variable]
    ) -> Self:
        """With the terms, of the given columns and the others, that an outcome needs."""
        keys, some = [each.key for each in study.outcomes], sample.where(sample.thinned())
        filled = Sample(some.columns | {key: _filled(some[key]) for key in keys})
        every_row = np.full(len(some), True)
        terms = select(
            filled,
            Features(filled, kinds_of([*given, *others])),
            lambda design: linear_misfits(filled, design, keys, ["grp", "arm"], every_row),
            some.units / 2,
        )
        return cls(study, sample, given, terms)

    def of(self, variable: Variable) -> Links:
        if variable.is_large_code:
            test = partial(self._code, variable)
            return Links(
                bonferroni(map(test, self._treatments)), bonferroni(map(test, self._outcomes))
            )
        features = Features(self._sample, kinds_of([variable]))
        bends = [(each,) for each in features.bank if each.shape in ("above", "below")]
        shapes = [
            features.plain_terms(),
            *([features.plain_terms() + bends[1::2]] if bends[1:] else []),
        ]
        blocks = [features.matrix(terms) for terms in shapes]
        return Links(
            self._p(self._before, blocks, self._treatments),
            self._p(self._after, blocks, self._outcomes),
        )

    def together(self, variables: Sequence[Variable]) -> Links:
        """Whether what predicts the outcome in them also predicts the treatment, and the reverse.

        Many weak confounders that lean the same way show here, and in no test of one.
        """
        features, own = (
            Features(self._sample, kinds_of([*self._given, *variables])),
            kinds_of(variables),
        )
        terms = [
            term
            for term in dict.fromkeys([*features.plain_terms(), *self._terms])
            if any(each.column in own for each in term)
            and all(each.column in features.scales for each in term)
        ]
        design = features.matrix(terms)
        before, after = self._before.residuals(design), self._after.residuals(design)
        prognoses = _scores(design, after, self._outcomes, self._sample.weight)
        propensities = _scores(design, before, self._treatments, self._sample.weight)
        return Links(
            self._p(self._before, prognoses, self._treatments),
            self._p(self._after, propensities, self._outcomes),
        )

    def imbalance(self, variables: Sequence[Variable]) -> float:
        """The p of the treatment's being unrelated to all of the variables."""
        features = Features(self._sample, kinds_of(variables))
        design = features.matrix(features.plain_terms())
        ps = [self.of(each).treatment for each in variables if each.is_large_code]
        if features.plain:
            ps.append(self._p(self._before, [design], self._treatments))
            ps.append(self.together(variables).treatment)
        return bonferroni(ps)

    def is_in_a_product(self, variable: Variable) -> bool:
        products = (term for term in self._terms if len(term) > 1)
        return any(each.column == variable.measure for term in products for each in term)

    def is_a_trait(self, variable: Variable) -> bool:
        """Whether the rows of a cluster resemble each other in it, beyond their treatment."""
        if variable.is_large_code:
            return True
        features = Features(self._sample, kinds_of([variable]))
        columns = _residuals(self._after, features.matrix(features.plain_terms()).T)
        ps = (_between_groups(self._sample["unit"], each, self._sample.weight) for each in columns)
        return bonferroni(ps) <= _TRAIT_LEVEL

    def dependence(self, one: Variable, other: Variable) -> tuple[float, float]:
        """The p of two columns' being unrelated: without the treatment given, and with it."""
        if one.is_large_code or other.is_large_code:
            return 1.0, 1.0
        xs, ys = (
            (features := Features(self._sample, kinds_of([each]))).matrix(features.plain_terms())
            for each in (one, other)
        )
        without, beside = (
            self._p(fit, [xs], _residuals(fit, ys.T[:_MOST_ARMS_TESTED]))
            for fit in (self._before, self._after)
        )
        return without, beside

    def _p(self, fit: LeastSquares, blocks: Iterable[Array], residuals: Sequence[Array]) -> float:
        """Of the best of the score tests of each block of columns against each residual."""
        return bonferroni(p for columns in blocks for p in self._score(fit, columns, residuals))

    def _score(
        self, fit: LeastSquares, columns: Array, residuals: Sequence[Array]
    ) -> Iterator[float]:
        """The less significant of the classical test and the sandwich's, which fail differently."""
        weight, size = self._sample.weight, np.sqrt(self._sample.weight @ columns**2) + 1e-150
        columns = fit.residuals(columns)
        columns = columns @ whitening((columns * weight[:, np.newaxis]).T @ columns, size)
        for residual in residuals:
            if not columns.shape[1] or not residual.any() or fit.freedom < 1:
                yield 1.0
                continue
            score = (weight * residual) @ columns
            classical = score @ score / (weight @ residual**2 / fit.freedom)
            units = self._sample.by_unit(columns * residual[:, np.newaxis])
            robust = score @ np.linalg.pinv(units.T @ units, hermitian=True) @ score
            yield float(chdtrc(columns.shape[1], min(classical, robust)))

    def _code(self, variable: Variable, residual: Array) -> float:
        """The p of no difference between a code's values: where rows cluster, in one of each."""
        code, weight = self._sample[variable.measure], self._sample.weight
        if self._study.request.surveyed:
            weight = np.ones(len(code))
        if self._study.cluster and self._study.cluster != [variable]:
            rows = np.unique(self._sample["unit"], return_index=True)[1]
            code, residual, weight = code[rows], residual[rows], np.ones(len(rows))
        return _between_groups(code, residual, weight)


def _between_groups(code: Array, residual: Array, weight: Array) -> float:
    """The p of an analysis of variance."""
    groups = numbered(code)
    means = group_means(groups, residual[:, np.newaxis], weight)[:, 0]
    between = weight @ (means - np.average(residual, weights=weight)) ** 2
    first, second = groups.max(), weight.sum() - groups.max() - 1
    if not between or first < 1 or second < 1:
        return 1.0
    within = max(weight @ (residual - means) ** 2, 1e-12 * between)
    return float(fdtrc(first, second, between / first / (within / second)))


def _scores(design: Array, left: Array, targets: Iterable[Array], weight: Array) -> list[Array]:
    """For each target, the mix of the design's columns that predicts it best."""
    fit = LeastSquares(left, weight)
    return [(design @ fit.coefficients(target))[:, np.newaxis] for target in targets]


def _residuals(fit: LeastSquares, targets: Iterable[Array]) -> list[Array]:
    """What is left of a target that the design fixes is rounding, and is made zero."""
    pairs = [(target, fit.residuals(target)) for target in targets]
    return [left * (left.var() > 1e-12 * target.var()) for target, left in pairs]


def _filled(values: Array) -> Array:
    missing = np.isnan(values)
    return np.where(missing, 0 if missing.all() else values[~missing].mean(), values)
