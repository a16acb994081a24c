"""The 2x2 tables behind a stratified result, made only when they are asked for."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from corrsql.counting.rules import numbered_rows
from corrsql.engine import Output, Run, Table
from corrsql.errors import InputError
from corrsql.inference.verdicts import CONFOUNDED
from corrsql.notes import Note
from corrsql.strata.counts import Counts, Strata
from corrsql.transactions.lines import BASKET_SIZE, Lines

MOST_SAVED = 1_000_000
_MEASURES = ("support", "confidence", "lift", "odds_ratio")
_OWN_COLUMNS = ("lhs", "rhs", "count", "lhs_count", "rhs_count", "n", *_MEASURES)


class Candidate(NamedTuple):
    """Some strata and the counts in them. Those that the user named have no name here."""

    strata: Strata
    counts: Counts
    name: str | None = None


@dataclass(frozen=True)
class StrataCounts:
    # rule, test, turned, and the place among the `candidates` of the one that its check is by.
    rules: Table
    candidates: list[Candidate]
    source: Lines


def tables_of(run: Run, output: Output, sides: dict[str, list[str]], top: int | None) -> Table:
    """The tables of the rules that have these `sides`, or of the first `top` of them."""
    if not (output.strata or "strata" in output.extras):
        raise InputError("These rules were not stratified. Mine them with stratify=.")
    rows = run.table(
        "strata/tables.chosen",
        rows=numbered_rows(run, output.table),
        type=run.columns(output.table)["lhs"].removesuffix("[]"),
        sides=sides,
        single=output.kind == "pairs",
        top=top,
    )
    if sides and not rows.rows:
        asked = " and ".join(f"{items} as its {side}" for side, items in sides.items())
        raise InputError(f"No rule of this result has {asked}.")
    if output.strata:
        return _tables(run, output, rows)
    saved = numbered_rows(run, output.extras["strata"])
    tables = run.table("strata/tables.saved", saved=saved, rows=rows, by=output.by)
    if rows.rows and not tables.rows:
        raise InputError(
            f"A saved result keeps {MOST_SAVED:,} of its strata's tables, and these are not among "
            "them, or were not handed on. Score the rules on the baskets again, with stratify=."
        )
    return tables


def renumbered(run: Run, strata: StrataCounts, places: Table) -> StrataCounts:
    """For the rows that remain of a result, which have moved from corrsql_rule to corrsql_place."""
    rules = run.table("strata/tables.renumbered", rules=strata.rules, places=places)
    run.keep(rules)
    return replace(strata, rules=rules)


def tables_to_save(run: Run, output: Output) -> Table:
    return _tables(run, output, _within_budget(run, output))


def note_on_saving(run: Run, output: Output) -> list[Note]:
    """Says so if a saved copy would lack the tables of some rules."""
    strata: StrataCounts = output.strata
    widest = max(candidate.counts.totals.rows for candidate in strata.candidates)
    if strata.rules.rows * widest <= MOST_SAVED:
        return []
    kept = _within_budget(run, output).rows
    return [Note("strata_saved", rules=kept)] if kept < strata.rules.rows else []


def _within_budget(run: Run, output: Output) -> Table:
    strata: StrataCounts = output.strata
    needs = (
        run.view(
            "strata/tables.needs",
            rules=strata.rules,
            place=place,
            tests=counts.tests,
            totals=counts.totals,
        )
        for place, (_, counts, _) in enumerate(strata.candidates)
    )
    return run.table(
        "strata/tables.within_budget",
        rows=numbered_rows(run, output.table),
        needs=run.union(*needs),
        budget=MOST_SAVED,
        first=list(CONFOUNDED),
    )


def _tables(run: Run, output: Output, rows: Table) -> Table:
    counted: StrataCounts = output.strata
    names = {
        alias: f"stratum_{name}" if name.casefold() in _OWN_COLUMNS else name
        for alias, name in zip(counted.source.strata, counted.source.stratum_names, strict=True)
        if name not in output.by
    }
    cells = (
        run.view(
            "strata/tables.cells",
            rows=rows,
            rules=counted.rules,
            place=place,
            labels=strata.labels,
            columns={alias: names[alias] for alias in strata.columns if alias in names},
            size=BASKET_SIZE if strata.by_size else None,
            candidate=name,
            tests=counts.tests,
            counts=counts.counts,
            totals=counts.totals,
        )
        for place, (strata, counts, name) in enumerate(counted.candidates)
    )
    return run.table(
        "strata/tables.tables", cells=run.union(*cells), rows=rows, by=output.by, measures=_MEASURES
    )
