"""Adjusts one query: chooses the covariates and the method, and estimates each difference."""

from collections.abc import Sequence
from dataclasses import dataclass

from corrsql.bias.discovery.adjustment import Adjustment, choose
from corrsql.bias.estimation.balance import Balance, balance_by_counts, balance_by_regression
from corrsql.bias.estimation.methods import Estimate, Method, choose_method, estimate
from corrsql.bias.models.sample import Sample
from corrsql.bias.query.request import Request
from corrsql.bias.query.study import Study, open_study
from corrsql.engine import Run, Table
from corrsql.errors import InputError
from corrsql.sources import FileOptions


@dataclass(frozen=True)
class Adjusted:
    """The figures, in working tables that last as long as the run."""

    study: Study
    adjustment: Adjustment
    # That of the total difference, and of each outcome's direct one if it has any.
    method: Method
    direct: list[Method | None]
    # Each outcome's.
    totals: list[Estimate]
    levels: Table
    intervals: Table
    balance: Balance

    @property
    def biased(self) -> bool | None:
        if self.balance.rejected:
            return None if self.adjustment.basis == "assumed" else True
        adjustment, study = self.adjustment, self.study
        doubts = adjustment.omitted, adjustment.inseparable, adjustment.had_no_candidates
        if any(doubts) or study.unequal_losses:
            return None
        return False if self.balance.has_power else None

    @property
    def methods(self) -> list[Method]:
        """Those that hold anything level, the total's first."""
        used = [each for each in (self.method, *self.direct) if each]
        return [each for each in used if each.covariates or each.mediators] or [self.method]

    @property
    def binned(self) -> list[str]:
        """The columns that were matched by ranges."""
        matched = [each for each in self.methods if each.name == "matching"]
        held = [each for used in matched for each in (*used.covariates, *used.mediators)]
        return list(dict.fromkeys(each.name for each in held if each.cuts))


def adjust(run: Run, request: Request, options: FileOptions) -> Adjusted:
    study = open_study(run, request, options)
    others = study.candidates if study.covariates != [] else []
    variables = [*(study.covariates or ()), *(study.mediators or ()), *others]
    sample = Sample.fetch(run, study, study.sample, variables)
    adjustment = choose(run, study, sample)

    run.progress("Adjusting the averages")
    method = choose_method(run, study, adjustment.covariates)
    direct = [
        None
        if found is None
        else choose_method(run, study, method.covariates, found)
        if found
        else method
        for found in adjustment.mediators
    ]
    estimates = _estimates(run, study, sample, method, direct)
    totals = [found for _, kind, found in estimates if kind == "total"]
    levels, differences = (
        [(number, kind, getattr(found, name)) for number, kind, found in estimates]
        for name in ("levels", "differences")
    )
    least = run.row("bias/query/study.least_outcomes", rows=study.rows, outcomes=study.outcomes)
    intervals = run.table(
        "inference/influence.intervals",
        compared=run.view(
            "bias/account/report.compared", groups=study.groups, reference=study.base
        ),
        differences=run.table("inference/influence.labelled", estimates=differences),
        has_direct=[found is not None for found in direct],
        has_ratio=[not study.is_trend and (each or 0) >= 0 for each in least],
        least_share=request.least_share,
    )
    if request.least_share and adjustment.covariates:
        _check_overlap(run, request, intervals)
    averages = run.table("inference/influence.labelled", estimates=levels)
    balance = _check_balance(run, study, sample, method, totals[0])
    return Adjusted(study, adjustment, method, direct, totals, averages, intervals, balance)


def _check_overlap(run: Run, request: Request, intervals: Table) -> None:
    found = run.row("inference/influence.overlap", intervals=intervals)
    if not found.estimated:
        rows = "all the rows" if request.population == "all" else "the treated rows"
        narrower = 'population="treated" or ' if request.population == "all" else ""
        raise InputError(
            f"The groups do not overlap enough for a figure that speaks for {rows}: "
            f"{1 - (found.most_share or 0):.0%} of them have no counterpart in the other group, "
            f'so it would be a model\'s guess. Pass {narrower}population="overlap".'
        )


def _estimates(
    run: Run, study: Study, sample: Sample, method: Method, direct: Sequence[Method | None]
) -> list[tuple[int, str, Estimate]]:
    """For each outcome's number and each kind."""
    found = []
    for number, (outcome, holding) in enumerate(zip(study.outcomes, direct, strict=True), 1):
        naive = estimate(run, study, sample, outcome, Method("matching"))
        total = estimate(run, study, sample, outcome, method) if method.covariates else naive
        found += [(number, "naive", naive), (number, "total", total)]
        if holding is not None:
            found.append(
                (
                    number,
                    "direct",
                    estimate(run, study, sample, outcome, holding) if holding.mediators else total,
                )
            )
    return found


def _check_balance(
    run: Run, study: Study, sample: Sample, method: Method, total: Estimate
) -> Balance:
    if method.covariates and (total.weighting or study.cluster or study.is_trend):
        terms = total.weighting.model.terms if total.weighting else []
        return balance_by_regression(run, study, sample, method.covariates, terms)
    return balance_by_counts(run, study, method.covariates)
