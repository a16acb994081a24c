"""Counts each rule's 2x2 table in each stratum."""

from dataclasses import dataclass

from corrsql.analysis.enriched import EnrichedSource
from corrsql.analysis.holding import Holding
from corrsql.engine import Table
from corrsql.errors import InputError, LimitError

MOST_TERMS = 5_000_000
_VALUES_SHOWN = 2


@dataclass(frozen=True)
class StrataCounts:
    """Far smaller than the tables themselves, since rules share their sides and 0 is not stored."""

    # rule, lhs_node, rhs_node, joint_node, total_node.
    rules: Table
    # node, stratum, count: of the sides, and of all of a stratum's baskets.
    counts: Table
    totals: Table
    # stratum, and the columns that name it.
    labels: Table
    source: EnrichedSource


def count_strata(holding: Holding, source: EnrichedSource) -> StrataCounts:
    run = holding.run
    _check_constant(holding, source)
    totals = run.table("strata/totals", strata=holding.strata)
    if source.by_size:
        rules, counts, totals = _by_other_items(holding, totals)
    else:
        held = holding.of_sides("lhs", "rhs", "items")
        rules, counts = run.table("strata/rules", sides=holding.sides(held)), holding.counts(held)
    run.keep(rules, counts, totals, holding.strata)
    return StrataCounts(rules, counts, totals, holding.strata, source)


def _by_other_items(holding: Holding, totals: Table) -> tuple[Table, Table, Table]:
    """A basket's size depends on the rule, whose own items it must leave out.

    How many of them a basket holds follows, by inclusion and exclusion, from the counts of all
    the subsets of the rule's items by whole size. Rules share most of those subsets.
    """
    run = holding.run
    if only := run.row("strata/sizes/only_size", strata=holding.strata):
        raise InputError(
            f"Every basket has the size {only.size}, so basket_size cannot be behind any rule. "
            "Stratify by a column."
        )
    parts = run.table("strata/sizes/parts", rules=holding.rules)
    if (needed := run.row("strata/sizes/term_count", parts=parts).terms) > MOST_TERMS:
        raise LimitError(
            f"Stratifying these rules by basket_size takes {needed:,.0f} counts of their subsets, "
            f"and the limit is {MOST_TERMS:,}. Keep fewer or shorter rules, with top= or max_len."
        )
    terms = run.table("strata/sizes/terms", parts=parts)
    held = holding.of(terms)
    counts = run.table(
        "strata/sizes/counts",
        terms=terms,
        nodes=held.nodes,
        counts=run.view("engine/union", tables=[holding.counts(held), totals]),
        strata=holding.strata,
        constants=list(holding.constants),
    )
    return (
        run.table("strata/sizes/rules", rules=holding.rules, parts=parts),
        counts,
        run.table("strata/sizes/totals", counts=counts, parts=parts),
    )


def _check_constant(holding: Holding, source: EnrichedSource) -> None:
    census = holding.census
    if not source.strata or (holding.baskets.rows == census.baskets and not source.weight):
        return
    torn = holding.run.row(
        "strata/varying", baskets=holding.baskets, keys=census.lines.keys, constants=source.strata
    )
    for column, values in zip(source.stratum_columns, torn.held if torn else (), strict=False):
        if len(values) > 1:
            shown = ("NULL" if value is None else repr(value) for value in values[:_VALUES_SHOWN])
            raise InputError(
                f"Cannot stratify by {column!r}, which varies within a basket: basket "
                f"{torn.basket!r} has {' and '.join(shown)}. Choose a column with one value a "
                f"basket, or add {column!r} to basket= if the same id is used in each."
            )
