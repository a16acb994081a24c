"""A large result keeps its sides as numbers, and names only the rows that someone reads."""

from corrsql.engine import Run, Table
from corrsql.engine.strategies import choose

LEAST_ROWS = 20_000


def names_late(rows: int, names: int) -> bool:
    return choose("naming", early=rows, late=max(names, LEAST_ROWS)) == "late"


def with_names(run: Run, numbered: Table, dictionary: Table) -> Table:
    """A result's table, from its stored rows with numbered sides and the one row of their names."""
    view = run.view("plans/result.with_names", rows=numbered, dictionary=dictionary)
    if numbered.rows < LEAST_ROWS:
        return run.stored(view)
    ordered = run.view(
        "plans/result.with_names", rows=numbered, dictionary=dictionary, ordered=True
    )
    return Table(view.sql, numbered.rows, (numbered, dictionary), ordered.sql)
