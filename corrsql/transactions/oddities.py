"""Tells of lines that are counted as purchases, and may be none."""

from corrsql.columns.kinds import is_number
from corrsql.columns.names import names_a_quantity
from corrsql.engine import Run, Table, identifier
from corrsql.notes import Name, Note, Public
from corrsql.sources import BasketSource

_STEP = "transactions/oddities"


def negative_quantities(run: Run, source: BasketSource) -> list[Note]:
    """It looks only where that costs no second run of a query or fetch from a database."""
    names = list(filter(names_a_quantity, source.source.columns))[:1]
    is_cheap = source.pinned or source.source.repeatable
    if not (names and is_cheap and source.layout.form == "value" and not source.item_where):
        return []
    rows = source.read(run)
    with run.blame(f"Cannot read {rows.label}"):
        lines = run.scalar(
            f"{_STEP}.negative",
            rows=rows.table,
            name=names[0],
            is_number=is_number(rows.columns[names[0]]),
        )
    column = names[0] if names[0].isidentifier() else identifier(names[0])
    facts = {"column": Name(names[0]), "lines": lines, "condition": Public(f"{column} > 0")}
    return [Note("negative_quantities", **facts)] if lines else []


def placeholders(run: Run, frequencies: Table) -> list[Note]:
    found = run.rows(f"{_STEP}.placeholders", frequencies=frequencies)
    return [Note("placeholder", item=Public(each.name), lines=each.lines) for each in found]
