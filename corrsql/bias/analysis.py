"""Adjusts one query: chooses the covariates and the method, and estimates each difference."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from corrsql.bias.discovery.adjustment import Adjustment, choose
from corrsql.bias.estimation.balance import (
    Balance,
    balance_by_counts,
    balance_by_regression,
    rules_out_imbalance,
)
from corrsql.bias.estimation.methods import Estimate, Method, choose_method, estimate
from corrsql.bias.models.sample import Sample
from corrsql.bias.query.request import Request
from corrsql.bias.query.study import Study, open_study
from corrsql.bias.units import with_widest_unit
from corrsql.bias.variables import Variable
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
    # Whether the search among the other columns could have found one that matters.
    search_has_power: bool

    @property
    def biased(self) -> bool | None:
        if self.balance.rejected:
            return None if self.adjustment.basis == "assumed" else True
        adjustment, study = self.adjustment, self.study
        if adjustment.omitted or adjustment.inseparable or study.losses.unequal:
            return None
        return False if self.balance.has_power and self.search_has_power else None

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
    study = with_widest_unit(run, opened := open_study(run, request, options))
    others = [each for each in study.candidates if study.covariates != [] and not each.why_unfit]
    variables = [*(study.covariates or ()), *(study.mediators or ()), *others]
    sample = Sample.fetch(run, study, study.sample, variables)
    if study.cluster_basis == "repeats" and study.covariates is None:
        # A few such units would blunt the search, and a covariate too many does little harm.
        adjustment = choose(run, opened, Sample.fetch(run, opened, opened.sample, variables))
    else:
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
    estimates += _of_complete_rows(run, study, method, totals, adjustment.gaps)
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
    if adjustment.gaps:
        intervals = run.table("inference/influence.widened", intervals=intervals)
    averages = run.table("inference/influence.labelled", estimates=levels)
    balance = _check_balance(run, study, sample, method, totals[0])
    searched = adjustment.searched
    has_power = (
        rules_out_imbalance(study, sample, searched) if searched else adjustment.basis == "given"
    )
    return Adjusted(
        study, adjustment, method, direct, totals, averages, intervals, balance, has_power
    )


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


def _of_complete_rows(
    run: Run, study: Study, method: Method, totals: Sequence[Estimate], gaps: Sequence[Variable]
) -> list[tuple[int, str, Estimate]]:
    """Rows that lack a confounder are taken as alike in it. If they are not, these figures hold."""
    if not gaps:
        return []
    numbered, sampled = (
        run.view("bias/query/study.complete", rows=each, columns=gaps)
        for each in (study.numbered, study.sample)
    )
    study = replace(study, numbered=numbered, sample=sampled)
    sample = Sample.fetch(run, study, sampled, method.covariates)
    return [
        (number, "complete", estimate(run, study, sample, outcome, method, total))
        for number, (outcome, total) in enumerate(zip(study.outcomes, totals, strict=True), 1)
    ]


def _check_balance(
    run: Run, study: Study, sample: Sample, method: Method, total: Estimate
) -> Balance:
    if method.covariates and (total.weighting or study.is_clustered or study.is_trend):
        terms = total.weighting.model.terms if total.weighting else []
        balance = balance_by_regression(run, study, sample, method.covariates, terms)
    else:
        balance = balance_by_counts(run, study, method.covariates)
    if balance.rejected or not balance.has_power or not method.covariates:
        return balance
    return replace(
        balance, has_power=rules_out_imbalance(study, sample, method.covariates, study.contexts)
    )
