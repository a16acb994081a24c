"""Chooses between matching and weighting, and makes one outcome's estimate either way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from corrsql.bias.estimation.blocks import Matching, Slope, matched_differences, slopes
from corrsql.bias.models.sample import Sample
from corrsql.bias.query.study import Study
from corrsql.bias.variables import Variable
from corrsql.engine import Run, Table

if TYPE_CHECKING:
    from corrsql.bias.estimation.weighting import Weighting

# Matching must keep more than this share of the rows, to be chosen or to pass without a warning.
LEAST_MATCHED_SHARE = 0.5
# The exact values of a number with many are matched only if that keeps nearly as many rows as
# there are, or as its bins keep.
_EXACT_MATCH_SHARE = 0.9
# Rows in thin blocks are of the population too, and only a model can speak for them.
_MOST_TOO_THIN = 0.2
_MATCHING, _TREND = "bias/estimation/matching", "bias/estimation/trend"


class Method(NamedTuple):
    name: str
    # As they are held level: a number that is matched exactly has no cuts.
    covariates: Sequence[Variable] = ()
    mediators: Sequence[Variable] = ()


@dataclass(frozen=True)
class Estimate:
    # As influence.sandwich and aipw.levels give them.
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
        kept = _kept(run, study, [*exact.covariates, *exact.mediators])
        is_whole = kept.too_thin < _MOST_TOO_THIN
        if is_whole and kept.share > (_EXACT_MATCH_SHARE if strict else LEAST_MATCHED_SHARE):
            return exact
    return Method("weighting", covariates, mediators)


def estimate(
    run: Run,
    study: Study,
    sample: Sample,
    outcome: Variable,
    method: Method,
    like: Estimate | None = None,
) -> Estimate:
    """Any models have the terms of those of the estimate that it is `like`."""
    if method.name == "weighting":
        # scikit-learn takes a second to import.
        from corrsql.bias.estimation.weighting import Weighting

        weighting = Weighting(
            run,
            study,
            sample,
            outcome,
            [*method.covariates, *method.mediators],
            like.weighting if like else None,
        )
        if weighting.model.fits:
            return Estimate(*weighting.estimates(), weighting.weights, weighting)
        # The groups do not overlap anywhere, so there is only the imbalance to show.
        plain = estimate(run, study, sample, outcome, Method("matching"))
        differences, levels = (
            run.view("inference/influence.nothing", rows=each)
            for each in (plain.differences, plain.levels)
        )
        return Estimate(
            differences,
            levels,
            lambda held: run.view(
                "bias/estimation/balance.unadjusted", weights=plain.weights(held)
            ),
            weighting,
        )
    return (_within_blocks if study.is_trend else _matched)(run, study, outcome, method)


def _matched(run: Run, study: Study, outcome: Variable, method: Method) -> Estimate:
    adjusts, reference = bool(method.covariates or method.mediators), study.reference
    request = study.request
    pieces = run.table(
        f"{_MATCHING}.pieces",
        rows=study.numbered,
        outcome=outcome.key,
        covariates=method.covariates,
        mediators=method.mediators,
        clustered=study.is_clustered,
        surveyed=request.surveyed,
    )
    asked = Matching(
        request.population, request.least_block, request.is_bounded, bool(method.mediators)
    )
    weighted, differences = matched_differences(
        run, pieces, reference, asked if adjusts else Matching(), clustered=study.is_clustered
    )

    def weights(held: Sequence[Variable]) -> Table:
        rows = run.view(
            f"{_MATCHING}.weights",
            rows=study.numbered if adjusts else study.sample,
            outcome=outcome.key,
            covariates=method.covariates,
            held=held,
            weighted=weighted,
            reference=reference,
            clustered=study.is_clustered,
        )
        step = "bias/estimation/balance.sided"
        return run.view(
            step, weights=rows, covariates=held, reference=reference, clustered=study.is_clustered
        )

    return Estimate(differences, run.view(f"{_MATCHING}.levels", weighted=weighted), weights)


def _within_blocks(run: Run, study: Study, outcome: Variable, method: Method) -> Estimate:
    blocks = [*method.covariates, *method.mediators]
    slope = Slope(study.numbered, outcome.key, blocks, study.is_clustered)

    def weights(held: Sequence[Variable]) -> Table:
        scores = slope.scores(run, "treatment", *(each.key for each in held))
        return run.view(f"{_TREND}.weights", scores=scores)

    sums = slope.sums(run)
    return Estimate(slopes(run, sums), run.view(f"{_TREND}.levels", sums=sums), weights)


def _exact_where_possible(
    run: Run, study: Study, beside: list[Variable], variables: list[Variable]
) -> list[Variable]:
    """Bins leave some confounding within each, so match on exact values where that costs little."""
    if not any(each.cuts for each in variables):
        return variables
    rough = _kept(run, study, [*beside, *variables]).share
    for position, each in enumerate(variables):
        if each.cuts and not each.is_continuous:
            trial = [*variables[:position], each.unbinned(), *variables[position + 1 :]]
            exact = _kept(run, study, [*beside, *trial]).share
            if exact >= _EXACT_MATCH_SHARE * rough and (
                exact > LEAST_MATCHED_SHARE or rough <= LEAST_MATCHED_SHARE
            ):
                variables = trial
    return variables


def _kept(run: Run, study: Study, covariates: Sequence[Variable]) -> Any:
    return run.row(
        "bias/estimation/matching.matched_share",
        rows=study.numbered,
        covariates=covariates,
        reference=study.base,
        min_block=study.request.least_block,
        clustered=study.is_clustered,
    )
