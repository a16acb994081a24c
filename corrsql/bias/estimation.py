"""Chooses between matching and weighting, and makes one outcome's estimate either way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from corrsql.bias.sample import Sample
from corrsql.bias.study import Study
from corrsql.bias.variables import Variable
from corrsql.engine import Run, Table

if TYPE_CHECKING:
    from corrsql.bias.weighting import Weighting

# Matching must keep more than this share of the rows, to be chosen or to pass without a warning.
LEAST_MATCHED_SHARE = 0.5
# The exact values of a number with many are matched only if that keeps nearly as many rows as
# there are, or as its bins keep.
_EXACT_MATCH_SHARE = 0.9


class Method(NamedTuple):
    name: str
    # As they are held level: a number that is matched exactly has no cuts.
    covariates: Sequence[Variable] = ()
    mediators: Sequence[Variable] = ()


@dataclass(frozen=True)
class Estimate:
    # As intervals.sandwich and weighting.levels give them.
    differences: Table
    levels: Table
    # The rows with these columns and the weight that each was given, for balance.standardised.
    weights: Callable[[Sequence[Variable]], Table]
    weighting: "Weighting | None" = None


def choose_method(
    run: Run, study: Study, covariates: Sequence[Variable], mediators: Sequence[Variable] = ()
) -> Method:
    request, held = study.request, [*covariates, *mediators]
    binned = [each for each in held if each.cuts]
    exact = Method(
        "matching", *([each.unbinned() for each in some] for some in (covariates, mediators))
    )
    if not held or (request.method == "auto" and request.min_block and not binned):
        return exact
    if request.method == "matching":
        covariates = _exact_where_possible(run, study, [], list(covariates))
        return Method(
            "matching", covariates, _exact_where_possible(run, study, covariates, list(mediators))
        )
    if request.method == "auto" and not any(each.is_continuous for each in binned):
        strict = binned or request.least_share
        share = _matched_share(run, study, [*exact.covariates, *exact.mediators])
        if share > (_EXACT_MATCH_SHARE if strict else LEAST_MATCHED_SHARE):
            return exact
    return Method("weighting", covariates, mediators)


def estimate(run: Run, study: Study, sample: Sample, outcome: Variable, method: Method) -> Estimate:
    if method.name == "weighting":
        # scikit-learn takes a second to import.
        from corrsql.bias.weighting import Weighting

        weighting = Weighting(run, study, sample, outcome, [*method.covariates, *method.mediators])
        if weighting.model.fits:
            return Estimate(*weighting.estimates(), weighting.weights, weighting)
        # The groups do not overlap anywhere, so there is only the imbalance to show.
        plain = estimate(run, study, sample, outcome, Method("matching"))
        differences, levels = (
            run.view("bias/intervals.nothing", rows=each)
            for each in (plain.differences, plain.levels)
        )
        return Estimate(
            differences,
            levels,
            lambda held: run.view("bias/balance.unadjusted", weights=plain.weights(held)),
            weighting,
        )
    return (_within_blocks if study.is_trend else _matched)(run, study, outcome, method)


def _matched(run: Run, study: Study, outcome: Variable, method: Method) -> Estimate:
    adjusts = bool(method.covariates or method.mediators)
    shared = {
        "outcome": outcome.key,
        "covariates": method.covariates,
        "mediators": method.mediators,
        "reference": study.reference,
        "population": study.request.population if adjusts else "overlap",
        "clustered": bool(study.cluster),
    }
    pieces = run.table("bias/matching.pieces", rows=study.numbered, **shared)
    weighted = run.table(
        "bias/matching.weighted",
        pieces=pieces,
        min_block=study.request.least_block if adjusts else 1,
        is_direct=bool(method.mediators),
        **shared,
    )
    if study.cluster:
        parts = run.view("bias/matching.contributions", pieces=pieces, weighted=weighted, **shared)
        sums = run.table("bias/intervals.sums", contributions=parts, clustered=True)
        differences = run.view("bias/intervals.sandwich", sums=sums)
    else:
        differences = run.view("bias/matching.differences", weighted=weighted, **shared)

    def weights(held: Sequence[Variable]) -> Table:
        rows = study.numbered if adjusts else study.sample
        rows = run.view("bias/matching.weights", rows=rows, held=held, weighted=weighted, **shared)
        return run.view(
            "bias/balance.sided", weights=rows, covariates=held, reference=study.reference
        )

    return Estimate(differences, run.view("bias/matching.levels", weighted=weighted), weights)


def _within_blocks(run: Run, study: Study, outcome: Variable, method: Method) -> Estimate:
    def contributions(*carried: str) -> Table:
        return run.view(
            "bias/trend.contributions",
            rows=study.numbered,
            outcome=outcome.key,
            covariates=[*method.covariates, *method.mediators],
            modelled=False,
            carried=carried,
            clustered=bool(study.cluster),
        )

    def weights(held: Sequence[Variable]) -> Table:
        rows = contributions("treatment", *(each.key for each in held))
        return run.view("bias/trend.weights", contributions=rows)

    parts = contributions(*(["cluster"] if study.cluster else []))
    sums = run.table("bias/intervals.sums", contributions=parts, clustered=bool(study.cluster))
    differences = run.view("bias/intervals.sandwich", sums=sums, is_uncorrected=True)
    return Estimate(differences, run.view("bias/trend.levels", sums=sums), weights)


def _exact_where_possible(
    run: Run, study: Study, beside: list[Variable], variables: list[Variable]
) -> list[Variable]:
    """Bins leave some confounding within each, so match on exact values where that costs little."""
    if not any(each.cuts for each in variables):
        return variables
    rough = _matched_share(run, study, [*beside, *variables])
    for position, each in enumerate(variables):
        if each.cuts and not each.is_continuous:
            trial = [*variables[:position], each.unbinned(), *variables[position + 1 :]]
            exact = _matched_share(run, study, [*beside, *trial])
            if exact >= _EXACT_MATCH_SHARE * rough and (
                exact > LEAST_MATCHED_SHARE or rough <= LEAST_MATCHED_SHARE
            ):
                variables = trial
    return variables


def _matched_share(run: Run, study: Study, covariates: Sequence[Variable]) -> float:
    share = run.scalar(
        "bias/matching.matched_share",
        rows=study.numbered,
        covariates=covariates,
        reference=None if study.is_trend else study.reference,
        min_block=study.request.least_block,
        clustered=bool(study.cluster),
    )
    return float(share)
