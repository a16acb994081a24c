"""Tries third items as causes, as sql/strata/third_items.sql describes."""

from corrsql.arguments import as_list
from corrsql.counting.rules import GivenRules, sides_of
from corrsql.counting.support import support
from corrsql.engine import Run, Table
from corrsql.transactions.lines import THIRD_ITEM, Lines

_STEP = "strata/third_items"
# How many are tried for a rule, by how many of its lines they are chosen, and the least share of
# its baskets that one must be able to account for.
_MOST_TRIED, _LINES_LOOKED_AT, _LEAST_EXCESS = 2, 4000, 0.1


def trials(
    run: Run, given: GivenRules, rows: Table, kind: str, sides: Table, expected: Table
) -> Table | None:
    """The links from each side of a test to its likely third items, if there are any."""
    transactions = given.transactions
    couples = run.table(f"{_STEP}.couples", sides=sides, expected=expected)
    if not couples.rows:
        return None
    run.progress("Looking for third items")
    nodes, covers, _ = support(run, couples, given.words)
    holders = run.table(
        f"{_STEP}.holders",
        couples=couples,
        nodes=nodes,
        covers=covers,
        slots=given.slots,
        keys=transactions.source.keys,
        most=_LINES_LOOKED_AT,
    )
    companions = run.table(
        f"{_STEP}.companions",
        holders=holders,
        lines=transactions.lines,
        frequencies=transactions.frequencies,
        shape=transactions.shape,
        outcomes=_outcomes(run, transactions.source),
        least_excess=_LEAST_EXCESS,
    )
    found = run.table(
        f"{_STEP}.trials",
        couples=couples,
        nodes=nodes,
        companions=companions,
        rows=rows,
        of_lists=sides_of(kind)["lhs"],
        most=_MOST_TRIED,
    )
    run.drop(holders, companions)
    if not found.rows:
        return None
    triples = run.table(f"{_STEP}.triples", trials=found, sides=sides, items=given.items)
    nodes, _, counts = support(run, triples, given.words)
    return run.table(
        f"{_STEP}.counted",
        trials=found,
        triples=triples,
        nodes=nodes,
        counts=counts,
        expected=expected,
    )


def ties(run: Run, rows: Table, kind: str, sides: Table, expected: Table) -> Table:
    of_lists = sides_of(kind)["lhs"]
    return run.table(f"{_STEP}.ties", rows=rows, of_lists=of_lists, sides=sides, expected=expected)


def factors(run: Run, trials: Table, ties: Table, expected: Table, source: Lines) -> Table:
    return run.table(
        f"{_STEP}.factors",
        trials=trials,
        ties=ties,
        expected=expected,
        prefix=THIRD_ITEM,
        then=bool(source.unpaired),
        labels=source.labels and run.view("transactions/labels.shown", labels=source.labels),
    )


def _outcomes(run: Run, source: Lines) -> list[str]:
    """A column that `rhs` names, such as a drug's reactions, holds effects and no causes."""
    named = {f"{name}=".casefold() for name in as_list(run.record.recipe.get("rhs"))}
    return [prefix for prefix in source.prefixes if prefix.casefold() in named]
