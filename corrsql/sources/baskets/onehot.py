"""Tells the item columns of a one-hot table from its id and its descriptions."""

from statistics import median_low
from typing import Any, NamedTuple

from corrsql.arguments import listing
from corrsql.columns.names import names_an_id
from corrsql.engine import Run
from corrsql.errors import InputError
from corrsql.sources.files.structure import is_unnamed, names_a_total
from corrsql.sources.source import Source
from corrsql.sources.values import profile

_ROWS_TO_RECOGNISE = 2_000
# Over so many rows, an item's quantities neither all differ nor are all there by chance.
_MANY_ROWS = 10
_MOST_SHOWN = 200
_ITEMS_FOR_EACH_OTHER_COLUMN = 4


class Columns(NamedTuple):
    ids: tuple[str, ...]
    items: tuple[str, ...]
    others: tuple[str, ...]
    # Whether the items' cells are either ticked or empty.
    blank: bool


def is_evident(run: Run, source: Source, names: tuple[str, ...]) -> bool:
    """Whether the first rows are ticks or sparse quantities, but for an id and the odd remark."""
    if all(source.columns[name] == "BOOLEAN" for name in names):
        return True
    columns = profile(run, source, names, _ROWS_TO_RECOGNISE)
    ids = [column for column in columns if _is_id(column, columns, source)]
    rest = [column for column in columns if column not in ids and not _is_total(column)]
    items = [c for c in rest if c.stray is None and not (c.quantities and c.ticked == c.rows)]
    if len(items) < max(2, _ITEMS_FOR_EACH_OTHER_COLUMN * (len(rest) - len(items))):
        return False
    if len(ids) > 1 or not all(column.all_differ for column in ids):
        return False
    ticked, cells = sum(c.ticked for c in items), sum(c.rows for c in items)
    # Two columns of numbers may be a basket and an item, and a few zeros prove nothing.
    sparse = len(items) > 2 and 4 * ticked <= 3 * cells
    return ticked > 0 and (sparse or not any(column.quantities for column in items))


def split_columns(
    run: Run, source: Source, names: tuple[str, ...], *, given: bool, has_id: bool
) -> Columns:
    """Sort out the columns. Those that the user has `given` as items must all be items."""
    unsure = tuple(name for name in names if source.columns[name] != "BOOLEAN")
    columns = profile(run, source, unsure)
    ids = [] if given else [column for column in columns if _is_id(column, columns, source)]
    # An unnamed column is a data frame's index, which need not be unique.
    named = [column for column in ids if not is_unnamed(column.name)]
    if not has_id and named and not any(column.all_differ for column in ids):
        raise InputError(
            f"The column {named[0].name!r} looks like an id, but repeats or has gaps. Pass "
            f"basket={named[0].name!r} to join its rows, or list the item columns in item=."
        )
    rest = [column for column in columns if column not in ids]
    amounts = [column for column in rest if column.quantities and column.stray is None]
    facts = amounts if all(column.ticked == column.rows for column in amounts) else []
    others = [] if given else [column for column in rest if _is_description(column, facts)]
    for column in rest:
        if column.stray is not None and column not in others:
            raise InputError(
                f"The column {column.name!r} holds {column.stray!r}, which is neither a tick "
                "(1/0, true/false, y/n, t/?) nor a quantity. Mend it, or list the item "
                "columns in item=."
            )
    left_out = [column.name for column in (*ids, *others)]
    items = tuple(name for name in names if name not in left_out)
    if not given:
        _check_no_facts([column for column in rest if column not in others], items)
    if not items:
        raise InputError(
            f"No column of {source.label} holds ticks or quantities, as layout='onehot' needs. "
            f"Name the columns with basket= and item=. {source.choices}"
        )
    keys = [] if has_id else [column.name for column in ids if column.all_differ][:1]
    blank = not (left_out or any(column.marks_absence for column in columns))
    return Columns(tuple(keys), items, tuple(name for name in left_out if name not in keys), blank)


def _is_id(column: Any, columns: list[Any], source: Source) -> bool:
    """Whether the column is an index or named as an id, or comes first and never repeats."""
    if column.name in source.index:
        return True
    is_more_than_ticks = column.quantities or column.stray is not None
    if names_an_id(column.name) and (is_more_than_ticks or column.all_differ):
        # An item that happens to be named like an id is absent from some rows.
        return column is columns[0] or column.stray is not None or column.ticked >= column.rows - 1
    if column is not columns[0] or not column.all_differ:
        return False
    if column.stray is not None:
        return not column.ticked
    return bool(column.counts_rows or column.rows >= _MANY_ROWS)


def _is_description(column: Any, facts: list[Any]) -> bool:
    """Whether it holds only words, or is among the `facts`: amounts in every row, beside ticks."""
    if column.stray is not None:
        return not column.ticked
    is_fact = column in facts and (column.fractions or column.rows >= _MANY_ROWS)
    return bool(is_fact or _is_total(column))


def _is_total(column: Any) -> bool:
    return names_a_total(column.name) and (column.quantities or column.ticked == column.rows)


def _check_no_facts(columns: list[Any], items: tuple[str, ...]) -> None:
    """Refuse columns, such as an hour, that most rows have, and in far larger amounts."""
    means = [column.mean_amount or 1 for column in columns] + [1] * (len(items) - len(columns))
    facts = [
        column.name
        for column in columns
        if 2 * column.ticked > column.rows and column.amounts > 2
        if column.mean_amount > 2 * median_low(means)
    ]
    if not facts:
        return
    rest = [name for name in items if name not in facts]
    remedy = "List the columns that are items in item=."
    if len(rest) <= len(facts):
        remedy = "If this is a table of records, pass layout='records'. If not, list item=."
    elif len(rest) <= _MOST_SHOWN:
        remedy = f"List the columns that are items, as in layout='onehot', item={rest!r}."
    raise InputError(
        f"Most rows have a large number in {listing(facts)}, which may be no item's quantity but "
        f"a fact about the basket. {remedy}"
    )
