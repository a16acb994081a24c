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
UNCHECKED = "These rules were not stratified. Mine them with stratify=."
_MEASURES = ("support", "confidence", "lift", "odds_ratio")
_OWN_COLUMNS = ("lhs", "rhs", "count", "lhs_count", "rhs_count", "n", *_MEASURES)


class Part(NamedTuple):
    """Some rules, the strata that they are shown by, and their counts in those."""

    # rule, test, turned.
    rules: Table
    strata: Strata
    counts: Counts
    # The names of the causes that the strata are of, unless the user named the strata.
    causes: list[str] | None

    @classmethod
    def of(
        cls,
        run: Run,
        sides: Table,
        tests: Table,
        strata: Strata,
        counts: Counts,
        causes: list[str] | None = None,
    ) -> "Part":
        return cls(
            run.table("strata/cells.rules", sides=sides, tests=tests), strata, counts, causes
        )


@dataclass(frozen=True)
class StrataCounts:
    parts: list[Part]
    # rule, place, cause, factor; unless the user named the strata.
    factors: Table | None
    source: Lines

    def keep(self, run: Run) -> None:
        for rules, strata, counts, _ in self.parts:
            run.keep(rules, strata.labels, *vars(counts).values())
        run.keep(*filter(None, [self.factors]))


def together(run: Run, checks: list[StrataCounts]) -> StrataCounts:
    """Those of several checks, whose rules have different numbers."""
    factors = [each.factors for each in checks if each.factors]
    parts = [part for each in checks for part in each.parts]
    return StrataCounts(parts, run.union(*factors) if factors else None, checks[0].source)


def chosen_rows(
    run: Run, output: Output, table: Table, sides: dict[str, list[str]], top: int | None
) -> Table:
    """The numbered rules in `table` that have these `sides`, or the first `top` of them."""
    return run.table(
        "strata/tables.chosen",
        rows=numbered_rows(run, table),
        type=run.columns(output.table)["lhs"].removesuffix("[]"),
        sides=sides,
        single=output.kind == "pairs",
        top=top,
    )


def no_such_rule(sides: dict[str, list[str]]) -> InputError:
    asked = " and ".join(f"{items} as its {side}" for side, items in sides.items())
    return InputError(f"No rule of this result has {asked}.")


def tables_of(run: Run, output: Output, sides: dict[str, list[str]], top: int | None) -> Table:
    """The tables of the rules that have these `sides`, or of the first `top` of them."""
    if not (output.strata or "strata" in output.extras):
        raise InputError(UNCHECKED)
    rows = chosen_rows(run, output, output.table, sides, top)
    if sides and not rows.rows:
        raise no_such_rule(sides)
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

    def moved(rules: Table) -> Table:
        return run.table("strata/tables.renumbered", rules=rules, places=places)

    parts = [part._replace(rules=moved(part.rules)) for part in strata.parts]
    used = [part for part in parts if part.rules.rows] or parts[-1:]
    return replace(strata, parts=used, factors=strata.factors and moved(strata.factors))


def tables_to_save(run: Run, output: Output) -> Table:
    return _tables(run, output, _within_budget(run, output))


def note_on_saving(run: Run, output: Output) -> list[Note]:
    """Says so if a saved copy would lack the tables of some rules."""
    strata: StrataCounts = output.strata
    if sum(part.rules.rows * part.counts.totals.rows for part in strata.parts) <= MOST_SAVED:
        return []
    kept, rules = _within_budget(run, output).rows, sum(part.rules.rows for part in strata.parts)
    return [Note("strata_saved", rules=kept)] if kept < rules else []


def _within_budget(run: Run, output: Output) -> Table:
    strata: StrataCounts = output.strata
    needs = (
        run.view("strata/tables.needs", rules=rules, tests=counts.tests, totals=counts.totals)
        for rules, _, counts, _ in strata.parts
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
            rules=rules,
            labels=strata.labels,
            columns={
                alias: names.get(alias) for alias in strata.columns if causes or alias in names
            },
            size=BASKET_SIZE if strata.by_size else None,
            candidates=causes,
            tests=counts.tests,
            counts=counts.counts,
            totals=counts.totals,
        )
        for rules, strata, counts, causes in counted.parts
    )
    return run.table(
        "strata/tables.tables", cells=run.union(*cells), rows=rows, by=output.by, measures=_MEASURES
    )
