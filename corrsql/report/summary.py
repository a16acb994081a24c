"""The sentences that say what a result is, and how it was made."""

from dataclasses import dataclass
from typing import Any, Self

from corrsql.engine import Level, Output, Record, Run
from corrsql.inference.verdicts import CONFOUNDED
from corrsql.recipe import Role, displayed, has_role
from corrsql.report.blocks import Block, Grid, Heading, cell, counted, harmless
from corrsql.report.notes import sentences
from corrsql.report.screens import notes_of
from corrsql.transactions.labels import by_labels, shown_labels

_NOUNS = {
    "itemsets": "itemset",
    "sequences": "sequence",
    "rules": "rule",
    "pairs": "pair",
    "correlated": "correlated itemset",
    "fully_correlated": "fully correlated itemset",
}
_LONGEST_SOURCE = 100


@dataclass
class Summary:
    source: str
    baskets: int | None
    items: int | None
    rows_left_out: int
    # The arguments in force, defaults included.
    parameters: dict[str, Any]
    # Whole sentences: what was cut, what was assumed, why there are no rows.
    notes: list[str]
    levels: list[Level]
    seconds: float

    @classmethod
    def of(cls, record: Record) -> Self:
        return cls(
            record.source,
            record.baskets,
            record.items,
            record.rows_left_out,
            displayed(record.recipe),
            sentences(record.notes),
            record.levels,
            record.seconds,
        )


def noun(output: Output) -> str:
    if _is_findings(output):
        return "substitute" if output.record.recipe.get("direction") == "negative" else "finding"
    return "finding" if "paradoxes" in output.record.recipe else _NOUNS.get(output.kind, "row")


def _is_findings(output: Output) -> bool:
    return output.kind == "rules" and "findings" in output.record.recipe


def headline(output: Output) -> Heading:
    source = " ".join(output.record.source.split())
    if len(source) > _LONGEST_SOURCE:
        source = f"{source[:_LONGEST_SOURCE]}…"
    found = counted(output.table.rows, noun(output))
    return Heading(harmless(f"{found} from {source}" if source else found))


def summary_blocks(run: Run, output: Output) -> list[Block]:
    summary = Summary.of(output.record)
    facts = [
        counted(number, name)
        for number, name in ((summary.baskets, "basket"), (summary.items, "item"))
        if number is not None
    ]
    if summary.rows_left_out:
        facts.append(f"{counted(summary.rows_left_out, 'row')} left out for want of a basket id")
    if summary.seconds:
        facts.append(f"{summary.seconds:.2f} s")
    arguments = [
        f"{name}={value!r}"
        for name, value in summary.parameters.items()
        if not has_role(name, Role.UNSAID)
        and value is not False
        and value not in (None, [], (), {})
    ]
    notes = sentences(notes_of(run, output))
    lines = [", ".join(facts), ", ".join(arguments), *notes, *_verdicts(run, output)]
    return [headline(output), *(harmless(line) for line in lines if line)]


def level_blocks(summary: Summary) -> list[Block]:
    levels = summary.levels
    return [Grid(levels[0]._fields, levels)] if levels else ["This search had no levels."]


def has_verdicts(run: Run, output: Output) -> bool:
    # In any other table, a column of that name is the user's own.
    if output.kind not in ("rules", "pairs") or "verdict" in output.by:
        return False
    return "verdict" in run.columns(output.table)


def _verdicts(run: Run, output: Output) -> list[str]:
    if not output.table.rows or _is_findings(output) or not has_verdicts(run, output):
        return []
    found = dict(run.rows("report/rows.tally", table=output.table, column="verdict"))
    order = sorted(found, key=lambda v: CONFOUNDED.index(v) if v in CONFOUNDED else len(CONFOUNDED))
    tally = ", ".join(
        f"{verdict or 'no informative stratum'} {found[verdict]:,}" for verdict in order
    )
    confounded = sum(found.get(verdict, 0) for verdict in CONFOUNDED)
    lines = [f"Confounded: {confounded:,} of {counted(output.table.rows, noun(output))} ({tally})."]
    columns = run.columns(output.table)
    if confounded and "explained_by" in columns and "explained_by" not in output.by:
        causes = run.rows("report/rows.tally", table=output.table, column="explained_by")
        named = ", ".join(f"{name} ({rules:,})" for name, rules in causes if name)
        lines.append(f"Explained by {named}.")
    if "all_strata_reverse" in columns:
        lines += _unproven_reversals(run, output)
    return lines


def _unproven_reversals(run: Run, output: Output) -> list[str]:
    ordered, columns = run.engine.in_order(output.table), run.columns(output.table)
    first = run.row("report/rows.unproven_reversal", rows=ordered, columns=columns)
    if not first:
        return []
    labels = shown_labels(run, output)
    lhs, rhs = (cell(by_labels(labels, side)) for side in (first.lhs, first.rhs))
    return [
        f"A reversal in every stratum, though it could be chance: "
        f"{counted(first.rules, noun(output))}, such as {lhs} → {rhs}."
    ]
