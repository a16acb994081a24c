"""Fits the models of the treatment and of the outcome, whose coefficients SQL then applies."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge, RidgeCV

from corrsql.bias.models.features import Factor, Features, Scale, Term
from corrsql.bias.models.least_squares import LeastSquares
from corrsql.bias.models.population import balancing_weights, propensity_floor
from corrsql.bias.models.sample import Array, Sample
from corrsql.bias.models.terms import Misfit, linear_misfits, select
from corrsql.bias.query.study import Study

# A light penalty: it only keeps the coefficient of a rare value finite.
_INVERSE_PENALTY = 25.0
_PENALTIES = np.geomspace(1, 1e6, 7)
# Terms are sought for so many treatment values, and in so many contexts each on its own.
_MOST_SEARCHED = 4
_MOST_WRITTEN_OUT = 8
# A floor that leaves no row in the population, for where some value would have too few.
_NO_POPULATION = 100.0


class Linear(NamedTuple):
    intercept: float
    coefficients: list[float]


class Fit(NamedTuple):
    """One context's models. Each list follows `arms`, which has the reference first."""

    grp: int
    arms: list[int]
    # Of the propensities: for all the values at once, then for each against the reference.
    floors: list[float]
    # The propensity model: the log of the odds against the reference; for a trend, the exposure.
    log_odds: list[Linear]
    predictions: list[Linear]
    # The factor by which the residuals' variance falls short, since the fit has used them, and
    # since the outcome model makes up for what the weights leave unbalanced.
    leverage_factor: float


@dataclass(frozen=True)
class Model:
    scales: dict[str, Scale]
    terms: list[Term]
    # It is taken off the outcome, so that a large mean does not swallow the variance.
    centre: float
    fits: list[Fit]

    @property
    def is_small(self) -> bool:
        return len(self.fits) == 1 and len(self.fits[0].arms) <= _MOST_WRITTEN_OUT


def fit_models(
    study: Study, sample: Sample, kinds: Mapping[str, str], outcome: str, like: Model | None
) -> Model:
    """A context in which no treatment value overlaps with the reference gets no fit.

    The terms are sought, unless they are to be `like` those of a model of more rows.
    """
    centre = float(np.median(sample[outcome])) if len(sample) else 0.0
    sample = Sample(sample.columns | {"outcome": sample[outcome] - centre})
    features, contexts = Features(sample, kinds), sample.contexts()
    with warnings.catch_warnings(), config_context(assume_finite=True):
        # Each estimate is checked by its overlap and its balance, whatever a solver thinks of it.
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.simplefilter("ignore", RuntimeWarning)
        terms, starts = _kept(features, like) if like else _sought(study, sample, features)
        design = features.matrix(terms) if terms else np.zeros((len(sample), 1))
        fits = []
        for grp, rows in contexts.items():
            part = (sample.where(rows), design[rows]) if len(contexts) > 1 else (sample, design)
            fits.append(
                _fit_trend(grp, *part) if study.is_trend else _fit_arms(study, grp, *part, starts)
            )
    return Model(features.scales, terms, centre, [_cut(each, len(terms)) for each in fits if each])


def _sought(
    study: Study, sample: Sample, features: Features
) -> tuple[list[Term], dict[int, Linear]]:
    """The terms; and by arm, a propensity model to start from, if one will do for every context."""
    if not features.plain:
        return [], {}
    some = sample.where(sample.thinned())
    parts = [some["grp"] == grp for grp in np.unique(some["grp"])]
    misfits = _Misfits(study, some, parts if len(parts) <= _MOST_SEARCHED else [some["grp"] >= 0])
    return select(some, features.of(some), misfits, some.scarcer_units), misfits.starts


def _kept(features: Features, like: Model) -> tuple[list[Term], dict[int, Linear]]:
    """Those of a model's terms that these rows have the columns for."""

    def is_there(factor: Factor) -> bool:
        scale = features.scales.get(factor.column)
        return scale is not None and (scale.has_missing or factor.shape != "missing")

    places = [place for place, term in enumerate(like.terms) if all(map(is_there, term))]
    starts = {
        arm: Linear(model.intercept, [model.coefficients[place] for place in places])
        for fit in like.fits[: len(like.fits) == 1]
        for arm, model in zip(fit.arms, fit.log_odds, strict=True)
    }
    return [like.terms[place] for place in places], starts


def _cut(fit: Fit, terms: int) -> Fit:
    """Without the coefficient of the blank column that stands in where there is no term."""
    for model in (*fit.log_odds, *fit.predictions):
        del model.coefficients[terms:]
    return fit


class _Misfits:
    """Fits the models to each larger design of the search, from where the last fit ended."""

    def __init__(self, study: Study, sample: Sample, parts: list[Array]) -> None:
        self._study, self._sample, self._parts = study, sample, parts
        self._last: dict[tuple[int, int], Linear] = {}

    def __call__(self, design: Array) -> Iterator[Misfit]:
        study, sample = self._study, self._sample
        for number, part in enumerate(self._parts):
            if study.is_trend:
                yield from linear_misfits(sample, design, ["exposure", "outcome"], ["grp"], part)
                continue
            yield from linear_misfits(sample, design, ["outcome"], ["grp", "arm"], part)
            for arm in _arms(study, sample.where(part))[1:_MOST_SEARCHED]:
                is_arm = sample["arm"] == arm
                rows = part & (is_arm | (sample["arm"] == study.reference))
                found = _logistic(sample, design, rows, is_arm, self._last.get((number, arm)))
                self._last[number, arm] = found
                propensity = expit(found.intercept + design @ found.coefficients)
                variance = rows * propensity * (1 - propensity)
                fit = LeastSquares(design, sample.weight * variance)
                yield Misfit(
                    rows * (is_arm - propensity), variance, np.array(found.coefficients), fit
                )

    @property
    def starts(self) -> dict[int, Linear]:
        return {arm: model for (_, arm), model in self._last.items() if len(self._parts) == 1}


def _arms(study: Study, sample: Sample) -> list[int]:
    """The reference, then the other values, commonest first. None that has too few rows."""
    counts = np.bincount(sample["arm"].astype(int), sample.weight, len(study.arms))
    enough = [int(arm) for arm in np.argsort(-counts) if counts[arm] >= study.request.least_block]
    if study.reference not in enough:
        return []
    return sorted(enough, key=lambda arm: arm != study.reference)


def _logistic(
    sample: Sample, design: Array, rows: Array, is_arm: Array, start: Linear | None
) -> Linear:
    """The log odds of a value against the reference, in their rows (Begg and Gray, 1984)."""
    model = LogisticRegression(solver="newton-cholesky", warm_start=True)
    if start:
        model.intercept_, model.coef_ = np.array([start.intercept]), np.zeros((1, design.shape[1]))
        model.coef_[0, : len(start.coefficients)] = start.coefficients
    # Scaling the weights does what scikit-learn's `C` does, and that argument is being renamed.
    weight = sample.weight[rows] * _INVERSE_PENALTY
    model.fit(design if rows.all() else design[rows], is_arm[rows], weight)
    return Linear(float(model.intercept_[0]), model.coef_[0].tolist())


def _fit_arms(
    study: Study, grp: int, sample: Sample, design: Array, starts: Mapping[int, Linear]
) -> Fit | None:
    arms, log_odds = [study.reference], [Linear(0.0, [0.0] * design.shape[1])]
    is_base = sample["arm"] == study.reference
    for arm in _arms(study, sample)[1:]:
        is_arm = sample["arm"] == arm
        intercept, coefficients = _logistic(
            sample, design, is_arm | is_base, is_arm, starts.get(arm)
        )
        if (
            _overlap(design @ coefficients, is_arm, is_base, sample.weight)
            >= study.request.least_block
        ):
            # The groups were sampled at different rates, which shifts only the intercept.
            shift = np.log(sample["rate"][is_base][0] / sample["rate"][is_arm][0])
            arms.append(arm)
            log_odds.append(Linear(intercept + float(shift), coefficients))
    if len(arms) == 1:
        return None

    modelled = np.isin(sample["arm"], arms)
    sample, design = sample.where(modelled), design if modelled.all() else design[modelled]
    member = sample["arm"][:, np.newaxis] == np.array(arms)
    logits = np.column_stack([each.intercept + design @ each.coefficients for each in log_odds])
    floors, balancing = _bounded_weights(study, sample, logits, member)
    # The outcome is fitted where the estimate needs it, with each group's rows counting in full.
    balancing /= member @ ((sample.weight * balancing) @ member / (sample.weight @ member))
    both = np.column_stack([design, member[:, 1:]])
    predictions = list(_outcome_models(sample, design, both, member, sample.weight * balancing))
    fit = LeastSquares(both, sample.weight * balancing)
    leverage_factor = _leverage_factor(sample, both, balancing, fit)
    leverage_factor *= _extrapolation_factor(sample, both, member, balancing, fit)
    return Fit(grp, arms, floors, log_odds, predictions, leverage_factor)


def _overlap(scores: Array, one: Array, other: Array, weight: Array) -> float:
    """The rows of the scarcer group within the range of scores that both groups reach."""
    low = max(scores[one].min(), scores[other].min()) - 1e-9
    high = min(scores[one].max(), scores[other].max()) + 1e-9
    inside = weight * ((low <= scores) & (scores <= high))
    return float(min(inside @ one, inside @ other))


def _bounded_weights(
    study: Study, sample: Sample, logits: Array, member: Array
) -> tuple[list[float], Array]:
    """The floors of a `Fit`, and each row's balancing weight."""
    size, count = sample.weight / sample["rate"], member.shape[1]
    population = study.request.population
    floors, weights = [], np.zeros(member.shape)
    for place, compared in enumerate([list(range(count)), *([0, arm] for arm in range(1, count))]):
        rows = (own := member[:, compared]).any(axis=1)
        propensities = softmax(logits[rows][:, compared].clip(-30, 30), axis=1)
        floors.append(propensity_floor(population, propensities, own[rows], size[rows]))
        weights[rows, place] = balancing_weights(population, propensities, own[rows], floors[-1])
        if ((size * (weights[:, place] > 0)) @ own).min() < study.request.least_block:
            floors[-1] = _NO_POPULATION
    if population != "overlap":
        return floors, weights[:, 0] + 1e-12
    # By each row's own comparisons, so that one remote value cannot empty the population.
    return floors, weights[:, 1:].sum(axis=1) + 1e-12


def _outcome_models(
    sample: Sample, design: Array, both: Array, member: Array, weight: Array
) -> Iterator[Linear]:
    """One model for all the groups, and each group's departure from it, as far as that predicts."""
    common = Ridge(1e-3).fit(both, sample["outcome"], weight)
    slopes, shifts = np.split(common.coef_, [design.shape[1]])
    residual = sample["outcome"] - common.predict(both)
    for rows, shift in zip(member.T, [0, *shifts], strict=True):
        own = RidgeCV(_PENALTIES) if rows.sum() > 2 else Ridge(_PENALTIES[-1])
        own.fit(design[rows], residual[rows], weight[rows])
        intercept = common.intercept_ + shift + own.intercept_
        yield Linear(float(intercept), (slopes + own.coef_).tolist())


def _fit_trend(grp: int, sample: Sample, design: Array) -> Fit | None:
    models = [
        Ridge(1e-6).fit(design, sample[each], sample.weight) for each in ("exposure", "outcome")
    ]
    left = sample["exposure"] - models[0].predict(design)
    if left.var() <= 1e-6 * sample["exposure"].var() or sample.weight.sum() < design.shape[1] + 4:
        return None
    score, prediction = (Linear(float(each.intercept_), each.coef_.tolist()) for each in models)
    return Fit(
        grp,
        [0],
        [1.0],
        [score],
        [prediction],
        _leverage_factor(sample, design, np.ones(len(sample)), LeastSquares(design, sample.weight)),
    )


def _leverage_factor(sample: Sample, design: Array, balancing: Array, fit: LeastSquares) -> float:
    """From the units' mean leverage: between the corrections known as HC2 and HC3."""
    weight = sample.weight * balancing
    centred = design - weight @ design / weight.sum()
    sums, sizes = centred * balancing[:, np.newaxis], balancing
    if sample.is_clustered:
        sums, sizes = sample.by_unit(sums), sample.by_unit(balancing)
    leverage = ((sums @ fit.inverse) * sums).sum(axis=1) / sizes
    importance = sizes**2 * (1 if sample.is_clustered else sample.weight)
    # The rows outside the sample did not shape the fit.
    mean = importance @ leverage / importance.sum() * sample["rate"].mean()
    return float((1 - min(mean, 0.9)) ** -1.5)


def _extrapolation_factor(
    sample: Sample, both: Array, member: Array, balancing: Array, fit: LeastSquares
) -> float:
    """How much less even the weights are once they balance every term.

    Those are the weights that the outcome model in effect gives the rows: the g-weights of
    Särndal, Swensson and Wretman (1989).
    """
    weight, sides = sample.weight * balancing, np.column_stack([~member[:, 0], member[:, 0]])
    plain = sides @ (np.array([1, -1]) / (weight @ sides))
    imbalance = (weight * plain) @ both
    # The last columns mark the groups, and are not to be balanced.
    imbalance[1 - member.shape[1] :] = 0
    correction = both @ (fit.inverse @ imbalance)
    balanced = plain - (correction - weight @ correction / weight.sum())
    return float(max(1, (weight * balancing) @ balanced**2 / ((weight * balancing) @ plain**2)))
