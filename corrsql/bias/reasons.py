"""The end of the account: how the groups differ, and how the analysis was made."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from corrsql.bias.analysis import Findings
from corrsql.bias.phrases import group, listed, names_of, percentage, rows_for_prose, where
from corrsql.bias.study import Study
from corrsql.engine import Run
from corrsql.report.blocks import Heading, cell
from corrsql.report.preview import read_rows

_MOST_COVARIATES = 3
_MOST_EXAMPLES = 4


def explanation(run: Run, findings: Findings) -> Iterator[str]:
    """In the most unbalanced context, the covariates responsible and the values behind them."""
    study, grp = findings.study, findings.balance.worst
    if not findings.balance.rejected:
        return
    examples = rows_for_prose(run, study, "explanation.examples", triples=findings.triples, grp=grp)
    if not examples:
        return
    yield Heading(f"How the groups differ{where(study, examples[0].context)}")
    covariates = findings.adjustment.covariates
    count = len(covariates)
    shares = read_rows(run, findings.outputs["responsibility"], count, start=grp * count)
    if count > 1:
        parts = [f"{row['covariate']} {percentage(row['responsibility'])}" for row in shares]
        yield f"Share of the imbalance: {listed(parts)}."
    numbers = {each.name: number for number, each in enumerate(covariates, 1)}
    for name in (row["covariate"] for row in shares[:_MOST_COVARIATES]):
        # With two values, the second example would only mirror the first.
        most = 1 if covariates[numbers[name] - 1].distinct == 2 else max(2, _MOST_EXAMPLES // count)
        for row in [row for row in examples if row.covariate_number == numbers[name]][:most]:
            yield _example(study, name, row)


def _example(study: Study, covariate: str, row: Any) -> str:
    others = group(study, 1 - row.arm) if len(study.arms) == 2 else "the rest"
    outcome = study.outcomes[0]
    show, verb = (percentage, "is above average in") if outcome.cuts else (cell, "averages")
    return (
        f"- {covariate} is {row.value} in {percentage(row.share_of_arm)} of the rows for "
        f"{group(study, row.arm)}, and {percentage(row.share_of_others)} for {others}. There "
        f"{outcome.name} {verb} {show(row.value_average)}, against {show(row.other_average)} "
        "elsewhere."
    )


def notes(findings: Findings) -> Iterator[str]:
    yield Heading("Notes")
    yield from (f"- {note}" for note in _notes(findings))


def _notes(findings: Findings) -> Iterator[str]:
    study, adjustment = findings.study, findings.adjustment
    treatment = study.treatment.name
    if adjustment.covariates and adjustment.basis == "discovered":
        yield f"The data points to {names_of(adjustment.covariates)} as what decides {treatment}."
    if adjustment.unmatched:
        yield (
            f"The groups also differ in {listed(adjustment.unmatched)}, but adjusting for more "
            "would leave too few rows to compare."
        )
    by_outcome = list(zip(study.outcomes, adjustment.mediators, strict=True))
    if unknown := [outcome for outcome, found in by_outcome if found is None]:
        yield (
            f"No direct difference: the data does not show the causes of {names_of(unknown)}. "
            f"Pass mediators= for the columns that {treatment} acts through."
        )
    for outcome, found in by_outcome:
        if found and study.mediators is None:
            yield f"The data points to {names_of(found)} as the mediators of {outcome.name}."
    by_reason = defaultdict(list)
    for name, reason in adjustment.left_out.items():
        by_reason[reason].append(name)
    if by_reason:
        parts = (f"{', '.join(names)} ({reason})" for reason, names in by_reason.items())
        yield f"Left out of the search: {'; '.join(parts)}."
    if adjustment.binned:
        yield f"Binned into ranges: {', '.join(adjustment.binned)}."
    yield from study.scope.notes
    if study.covariates is None or (study.mediators is None and adjustment.all_mediators):
        yield (
            "Data cannot show that a column was recorded after the outcome. "
            "Pass exclude= for any that was."
        )
    yield "These are associations. A cause that is not in the data could change them."
