"""Detects bias: tests, in each context, whether the treatment is independent of the covariates."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log

import numpy as np
from scipy.special import chdtrc, chdtri

from corrsql.bias.discovery.association import Associations
from corrsql.bias.independence.hybrid import Evidence, conclude, weigh
from corrsql.bias.models.features import Features, Term, kinds_of
from corrsql.bias.models.least_squares import LeastSquares
from corrsql.bias.models.sample import Sample
from corrsql.bias.query.study import Study
from corrsql.bias.variables import Variable
from corrsql.engine import Run
from corrsql.errors import LimitError

_MOST_RETESTED = 3
# Outside the largest group, for a test to have power.
_LEAST_UNITS, _UNITS_A_TERM = 8, 2
# The share of the rows that must lie in contexts where it has.
_LEAST_TOLD = 0.9
# An imbalance that must not be missed, in standard deviations; and the z of a 95% upper limit.
_LARGE, _SURELY = 0.7, 1.645


@dataclass(frozen=True)
class Balance:
    # One of each for every context. `balanced` is None where the test had no power, or only
    # one treatment value to look at.
    p: list[float | None]
    balanced: list[bool | None]
    # Whether the least p is too small to be the chance result of testing so many contexts, or all
    # of them are together.
    rejected: bool
    # Whether the test had power in the contexts that hold nearly all of the rows.
    has_power: bool
    # The context with the clearest imbalance.
    worst: int


def balance_by_counts(run: Run, study: Study, covariates: Sequence[Variable]) -> Balance:
    """The G test on the blocks, for rows that are independent."""
    alpha, seed = study.request.alpha, study.request.seed
    cells = run.table("bias/estimation/balance.cells", rows=study.numbered, covariates=covariates)
    tests = weigh(run, cells)

    def p_of(evidence: Evidence, level: float) -> float | None:
        try:
            return conclude(run, cells, evidence, level, seed, thorough=len(tests) == 1).p
        except LimitError:
            if evidence.has_power:
                raise
            return None

    ps = [p_of(evidence, alpha) for evidence in tests]
    # A permutation test needs far more draws to reach the strict level, and one context is enough.
    strict = alpha / len(tests)
    suspects = [each for each, p in zip(tests, ps, strict=True) if p is not None and p <= alpha]
    suspects.sort(key=lambda each: each.strength, reverse=True)
    for evidence in suspects[:_MOST_RETESTED]:
        if not _any_below(ps, strict):
            ps[evidence.test] = p_of(evidence, strict)
    has_power = [each.has_power or each.df == 0 for each in tests]
    return _balance(run, study, ps, has_power, suspects[0].test if suspects else 0)


def balance_by_regression(
    run: Run,
    study: Study,
    sample: Sample,
    covariates: Sequence[Variable],
    terms: Sequence[Term],
) -> Balance:
    """Score tests, for quantities, many covariates or clusters. `terms` are the models', if any."""
    ps: list[float | None] = [None] * study.contexts
    has_power = [False] * study.contexts
    for grp, rows in sample.contexts().items():
        part = sample.where(rows)
        plain = Features(part, kinds_of(covariates)).plain_terms()
        ps[grp] = Associations(study, part, [], terms).imbalance(covariates)
        has_power[grp] = part.scarcer_units >= _LEAST_UNITS + _UNITS_A_TERM * len(plain)
    worst = min(range(study.contexts), key=lambda grp: 1 if ps[grp] is None else ps[grp] or 0)
    return _balance(run, study, ps, has_power, worst)


def _balance(
    run: Run, study: Study, ps: list[float | None], has_power: list[bool], worst: int
) -> Balance:
    alpha = study.request.alpha
    comparable = dict(run.rows("bias/query/study.comparable", groups=study.groups))
    balanced: list[bool | None] = []
    for grp, p in enumerate(ps):
        if p is not None and p <= alpha:
            balanced.append(False)
        else:
            can_tell = has_power[grp] and (study.is_trend or grp in comparable)
            balanced.append(True if can_tell and not study.has_only_keys else None)
    rejected = _any_below(ps, alpha / len(ps)) or _combined(ps) <= alpha
    told = sum(n for grp, n in comparable.items() if balanced[grp] is not None)
    return Balance(ps, balanced, rejected, told > _LEAST_TOLD * sum(comparable.values()), worst)


def _combined(ps: Sequence[float | None]) -> float:
    """Fisher's method. An imbalance that is spread over many small contexts shows in no one."""
    known = [max(p, 1e-300) for p in ps if p is not None]
    return float(chdtrc(2 * len(known), -2 * sum(map(log, known)))) if known else 1.0


def _any_below(ps: Sequence[float | None], level: float) -> bool:
    return any(p is not None and p <= level for p in ps)


def rules_out_imbalance(
    study: Study, sample: Sample, variables: Sequence[Variable], tests: int = 1
) -> bool:
    """Whether so many tests of these columns would likely find a large imbalance in one of them,
    and the rows surely have none. That is hardest to show of the rarest treatment value."""
    fit = LeastSquares(np.empty((len(sample), 0)), sample.weight, [sample["grp"]])
    treated = fit.residuals(1.0 * (sample["arm"] == study.commonest_arms[-1]))
    information, terms, variance = sample.weight @ treated**2 + 1e-300, 0, 0.0
    # Runs take turns, which balances their time far better than a variance by runs would say.
    for each in [each for each in variables if each not in study.cluster] or variables:
        features = Features(sample, kinds_of([each]))
        columns = fit.residuals(features.matrix(features.plain_terms()))
        columns /= np.sqrt(np.average(columns**2, axis=0, weights=sample.weight)) + 1e-150
        terms += max(1, columns.shape[1])
        # That of a standardised mean difference, with the design effect of any clusters.
        products = columns * treated[:, np.newaxis] / information
        own = (sample.by_unit(products) ** 2).sum(axis=0).mean() if columns.size else 0
        variance = max(variance, own, 1 / information)
        if np.abs(sample.weight @ products).max(initial=0) + _SURELY * np.sqrt(own) > _LARGE:
            return False
    freedom = max(1, terms * tests)
    # The median of a noncentral χ² is about its degrees of freedom, less 1, plus its noncentrality.
    return bool(_LARGE**2 / variance >= chdtri(freedom, study.request.alpha) - freedom + 1)
