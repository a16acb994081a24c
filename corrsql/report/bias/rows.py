"""The account of the rows: how many there were, how many were used, and whom they stand for."""

from collections.abc import Iterator
from itertools import groupby

from corrsql.bias.account.tables import Analysis
from corrsql.bias.query.study import Study
from corrsql.report.bias.details import Details
from corrsql.report.bias.phrases import group, labels, listed, percentage, value_of, where

_NEARLY_ALL = 0.995


def rows_accounted(analysis: Analysis, details: Details, *, advising: bool) -> Iterator[str]:
    study = analysis.study
    yield from _used(study)
    if study.weight and study.request.surveyed:
        share = "part of " * bool(study.parts.denominator) + study.weight.name
        yield f"Each row is one observation, and counts in the averages by its {share}."
    elif study.weight:
        yield (
            f"By {study.weight.name}, the table's {study.weighted_rows:,} rows are taken for "
            f"{sum(study.sizes):,.0f} separate ones."
        ) + advising * " If that is a survey's weight, pass it as sampling_weight= instead."
    if analysis.adjustment.covariates and details.lead.total is not None:
        yield from _spoken_for(analysis, details)


def _used(study: Study) -> Iterator[str]:
    for number, some in groupby(study.losses.totals, lambda row: row.outcome_number):
        rows, outcome = list(some), study.outcomes[number - 1].name
        used = [
            f"{row.n - row.lost:,.0f} of {row.n:,.0f}"
            + f" for {value_of(study, row.value)}" * (not study.is_trend)
            for row in rows
        ]
        lacking = outcome + f" or {study.treatment.name}" * study.is_trend
        lacking += ", or no weight" * study.request.surveyed
        rest = f" The rest have no {lacking}." * any(row.lost for row in rows)
        yield f"Used{f' for {outcome}' * (len(study.outcomes) > 1)}: {listed(used)}.{rest}"


def _spoken_for(analysis: Analysis, details: Details) -> Iterator[str]:
    study, lead, population = analysis.study, details.lead, analysis.study.request.population
    figure = "The adjusted figures speak"
    if lead.comparisons > 1:
        noun = "slope" if study.is_trend else f"difference for {group(study, lead.arm)}"
        figure = f"The adjusted {noun}{where(study, lead.context)} speaks"
    arms = [arm for arm in range(len(study.arms)) if arm != study.reference]
    if population == "treated":
        rows = f"the rows for {listed([group(study, arm) for arm in arms])}"
    elif population == "overlap" and len(arms) > 1:
        rows = f"the rows for {group(study, lead.arm)} and {group(study, study.reference)}"
    else:
        rows = "the rows used"
    is_weighed = analysis.method.name == "weighting" and population != "overlap"
    if lead.total_share >= _NEARLY_ALL:
        yield f"{figure} for {'all' if lead.total_share > 1 - 1e-9 else 'nearly all'} {rows}."
        return
    if is_weighed:
        share = percentage(1 - lead.total_share)
        sentence = f"{figure} for all {rows}, but for {share} only through the model. Those"
    else:
        sentence = f"{figure} for {percentage(lead.total_share)} of {rows}. The others"
    lack = f"are in blocks where {study.treatment.name} does not vary"
    sentence += f" {lack if study.is_trend else 'have too few counterparts in the other group'}"
    if low := details.least_counted:
        values = labels(low.covariate, low.rows)
        lost = 1 - sum(row.counted for row in low.rows) / sum(row.n for row in low.rows)
        sentence += f", as do {percentage(lost)} of those where {low.covariate.name} is {values}"
    yield f"{sentence}."
