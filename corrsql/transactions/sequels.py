"""then=: joins each basket to what its customer had afterwards, so that one miner finds both.

An item becomes a struct of `later` and `name`. The left of a rule is drawn from the earlier items
and the right from the later ones, so an item can follow itself.
"""

from dataclasses import replace
from typing import Any

from corrsql.engine import Run, Steps, Table
from corrsql.errors import InputError, LimitError
from corrsql.notes import Public
from corrsql.transactions.histories import check_history, span
from corrsql.transactions.lines import Lines, find_items

_STEP = "transactions/sequels"
_MOST_LATER_LINES_A_LINE = 20


def with_sequels(run: Run, lines: Lines, then: object) -> Lines:
    """The baskets whose sequel is known, each with the later items beside its own."""
    assert lines.source
    text = str(then).strip().casefold()
    check_history(lines, "then")
    window = text != "next" and span(run, lines, "then", then, least=1, words="'next' or ")
    if lines.value:
        raise InputError("value sums over one basket, and with then a rule spans two. Drop value.")
    run.report(then=text)
    source = lines.source
    named = zip(lines.keys, source.basket, strict=False)
    spelled = [key for key, name in named if name in source.source.spelled and not window]
    with run.blame(lines.failure):
        visits = run.table(
            f"{_STEP}.visits",
            lines=lines.table,
            keys=lines.keys,
            spelled=spelled,
            by=lines.by,
            window=window,
        )
        run.require(visits, "counting/customers.torn_fault", baskets=visits)
        placed = run.table(
            f"{_STEP}.placed", lines=lines.table, visits=visits, keys=lines.keys, by=lines.by
        )
    spans = run.table(f"{_STEP}.spans", placed=placed, visits=visits) if window else None
    if spans:
        most = max(run.most_rows, _MOST_LATER_LINES_A_LINE * placed.rows)
        run.require(spans, f"{_STEP}.size_fault", LimitError, spans=spans, most=most)
    table = run.table(f"{_STEP}.lines", placed=placed, visits=visits, spans=spans, by=lines.by)
    run.drop(placed)
    if undated := run.scalar(f"{_STEP}.undated", visits=visits):
        run.note("undated", baskets=undated)
    if not table.rows:
        raise InputError(
            f"No basket has {text} of the data after it. Choose a shorter time."
            if window
            else "No customer has two baskets with a time. Is `customer` the right column?"
        )
    run.note("then_within" if window else "then_next", window=Public(text))
    if not lines.auto:
        run.note("then_unchecked")

    def twice(rows: Table | None, *names: str) -> Table | None:
        return rows and run.table(f"{_STEP}.twice", rows=rows, names=names)

    taxonomy = lines.taxonomy
    return replace(
        lines,
        table=table,
        rows=table,
        prefixes=[],
        across=twice(lines.across, "item"),
        within=twice(lines.within, "item"),
        taxonomy=taxonomy
        and replace(taxonomy, related=twice(taxonomy.related, "name", "relative")),
        item_type=run.columns(table)["item"],
        unpaired=lines,
        shelf=None,
    )


def side(steps: Steps, unpaired: Lines, frequencies: Table, asked: Any, *, later: bool) -> Table:
    """The earlier or the later items: all, or those that an argument lists."""
    sold = steps.view("transactions/lookup.sold", lines=unpaired.table)
    known = unpaired.item_type, unpaired.prefixes
    names = find_items(steps, steps.stored(sold), asked, *known) if asked else None
    return steps.table(f"{_STEP}.side", frequencies=frequencies, names=names, later=later)


def with_plain_names(steps: Steps, rows: Table, kind: str) -> Table:
    return steps.view(f"{_STEP}.plain", rows=rows, of_lists=kind == "rules")
