"""The end of the account: how the groups differ, what was declared and what was assumed.

While `advising`, it also names the arguments by which an analyst can settle a doubt.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from corrsql.bias.account.tables import Analysis
from corrsql.bias.query.study import Study
from corrsql.report.bias.details import Details
from corrsql.report.bias.phrases import group, listed, names_of, percentage, where
from corrsql.report.bias.rows import rows_accounted
from corrsql.report.blocks import Heading, cell
from corrsql.report.notes import sentence

_MOST_EXAMPLES = 2
_UNITS = {
    "fixes": "Rows with the same {unit} have the same {treatment}, so they count",
    "repeats": "Rows with the same {unit} resemble each other, so they count",
    "runs": "{treatment} stays the same for long runs of {unit}, so the rows of a run count",
}


def explanation(analysis: Analysis, details: Details) -> Iterator[str]:
    """The covariates responsible and, beside the main one, the values behind them."""
    study, covariates, shares = analysis.study, analysis.adjustment.covariates, details.shares
    if not analysis.balance.rejected or len(shares) < 2:
        return
    yield Heading(f"How the groups differ{where(study, details.lead.context)}")
    parts = [f"{name} {percentage(share or 0)}" for name, share in shares.items()]
    yield f"Share of the imbalance: {listed(parts)}."
    if study.is_trend:
        return
    best = {covariates[row.covariate_number - 1]: row for row in reversed(details.examples)}
    others = [name for name in shares if not details.main or name != details.main.name]
    for name in others[:_MOST_EXAMPLES]:
        yield from (
            _example(study, name, row)
            for each, row in best.items()
            if each.name == name and each in details.differing
        )


def moved(study: Study, details: Details) -> Iterator[str]:
    """The query's difference, as the part that the main covariate's mix makes, and the rest."""
    if not (details.main and details.parts):
        return
    lead, name = details.lead, details.main.name
    which = f" for {group(study, lead.arm)}{where(study, lead.context)}" * (lead.comparisons > 1)
    yield Heading(f"Where the difference of {lead.naive:+.3g}{which} comes from")
    for kind, source in (
        ("mix", f"The mix of {name} gives"),
        ("rate", f"Differences within each {name} give"),
    ):
        parts = [row for row in details.parts if row.kind == kind]
        largest = [f"{row.amount:+.3g} from {row.value}" for row in parts[:_MOST_EXAMPLES]]
        others = ", among others" * (len(parts) > _MOST_EXAMPLES)
        yield f"- {source} {parts[0].whole:+.3g}: {listed(largest)}{others}."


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


def readings(analysis: Analysis, *, advising: bool) -> Iterator[str]:
    """Where the covariates were not declared: what follows if they are causes, and if effects."""
    adjustment, treatment = analysis.adjustment, analysis.study.treatment.name
    if adjustment.basis != "assumed" or not analysis.balance.rejected:
        return
    names = [each.name for each in adjustment.covariates]
    these, they = (names[0], "it") if len(names) == 1 else ("these columns", "they")
    yield Heading("Two readings, between which the data cannot choose")
    yield (
        f"- If {these} came before {treatment}, use the adjusted figures."
        + advising * f" To say so, pass covariates={names!r}."
    )
    yield (
        f"- If {they} came after, as part of how {treatment} acts, the query's own figures are its "
        "whole effect." + advising * f" To say so, pass covariates=[], mediators={names!r}."
    )


def grounds(analysis: Analysis, details: Details, *, advising: bool) -> Iterator[list[str]]:
    """Separate lists, so that no assumption passes for something that the user said."""
    lists = {
        "The rows": rows_accounted(analysis, details, advising=advising),
        "Declared": _declared(analysis),
        "Assumed": _assumed(analysis, advising),
        "Notes": _notes(analysis, advising),
    }
    for heading, lines in lists.items():
        if found := [f"- {line}" for line in lines]:
            yield [Heading(heading), *found]


def _declared(analysis: Analysis) -> Iterator[str]:
    study = analysis.study
    if study.covariates:
        yield f"Settled before {study.treatment.name}: {names_of(study.covariates)}."
    if study.mediators:
        yield f"{study.treatment.name} acts through {names_of(study.mediators)}."
    if study.cluster and study.request.cluster is not None:
        yield (
            f"Rows with the same {names_of(study.cluster)} count as one unit in every test and "
            "interval."
        )


def _assumed(analysis: Analysis, advising: bool) -> Iterator[str]:
    study, adjustment = analysis.study, analysis.adjustment
    treatment, covariates = study.treatment.name, names_of(adjustment.covariates)
    if covariates and adjustment.basis == "discovered":
        yield (
            f"The data points to {covariates} as what decides {treatment}, but a column that only "
            f"shares a hidden cause with {treatment} looks the same, and adjusting for it can "
            "make a false difference."
        ) + advising * " Pass covariates= with those that you know to be causes."
    elif covariates and adjustment.basis == "assumed":
        yield (
            f"The covariates are the columns that go with {treatment} or predict the outcome: "
            f"{covariates}."
        )
    for outcome, found in zip(study.outcomes, adjustment.mediators, strict=True):
        if found and study.mediators is None:
            yield f"The data points to {names_of(found)} as the mediators of {outcome.name}."
    if study.covariates is None and (covariates or adjustment.all_mediators):
        advice = advising * " Pass exclude= for any that was."
        yield f"None of these was recorded after the outcome.{advice}"
    if study.cluster and study.request.cluster is None:
        why = _UNITS[study.cluster_basis].format(unit=names_of(study.cluster), treatment=treatment)
        yield (
            f"{why} as one unit in every test and interval."
            + advising * " Pass cluster= to name another unit, or cluster=[] for none."
        )
    yield "No cause of both is missing from the data. If one is, the figures are only associations."


def _notes(analysis: Analysis, advising: bool) -> Iterator[str]:
    study, adjustment = analysis.study, analysis.adjustment
    if adjustment.covariates:
        yield _method(analysis)
    if unadjusted := study.parts.unadjusted:
        yield f"Not adjusted, and left as queried in the rewritten query: {listed(unadjusted)}."
    if codes := [each for each in adjustment.covariates if each.is_code]:
        yield f"Taken as codes, not quantities: {names_of(codes)}."
    if analysis.binned:
        yield (
            "Matched by ranges, within which some confounding is left: "
            f"{', '.join(analysis.binned)}."
        )
    by_reason = defaultdict(list)
    for name, reason in adjustment.left_out.items():
        by_reason[reason].append(name)
    if by_reason:
        parts = (f"{', '.join(names)} ({reason})" for reason, names in by_reason.items())
        yield f"Left out: {'; '.join(parts)}."
    if adjustment.binned:
        yield f"Cut into ranges for the search: {', '.join(adjustment.binned)}."
    if advising and None in adjustment.mediators:
        yield (
            "The direct effect was not computed. For that, pass mediators= with the columns that "
            f"{study.treatment.name} acts through."
        )
    yield from map(sentence, study.notes)


def _method(analysis: Analysis) -> str:
    study, is_matched = analysis.study, analysis.method.name == "matching"
    if study.is_trend:
        how = (
            "within the rows alike in the covariates"
            if is_matched
            else "after models have taken out what the covariates predict"
        )
        return f"The adjusted slope is taken {how}."
    how = "match rows that are alike" if is_matched else "come from a doubly robust model"
    return f"The adjusted figures {how}."
