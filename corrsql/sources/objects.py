"""Stores columns of Python objects, each in the one type that holds all its values."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from decimal import Decimal
from itertools import chain
from typing import Any

from corrsql.columns.kinds import is_nested, is_number
from corrsql.engine import Run, Table

BATCH_ROWS = 100_000
# A float holds every whole number up to here.
_EXACT = 2**53
_OF_SEVERAL_TYPES = ("mixed", "mixed-integer", "empty")


def as_text(value: object) -> str:
    """The code 7 is the same whether it came as an integer or as a float."""
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) <= _EXACT
    return f"{value:.0f}" if is_whole else str(value)


def of_one_type(column: Any) -> Any:
    """A pandas column. DuckDB would take its type from a sample, and fail later."""
    import pandas

    kind = pandas.api.types.infer_dtype(column)
    if kind == "string":
        return column
    if kind == "integer":
        with suppress(TypeError, ValueError, OverflowError):
            return column.astype("int64")
    present = column.dropna()
    kind = pandas.api.types.infer_dtype(present)
    if kind == "integer":
        fits = present.min() >= -(2**63) and present.max() < 2**63
        return column.astype("Int64") if fits else column.where(column.notna(), None)
    # As floats, long codes would become one.
    is_inexact = kind == "mixed-integer-float" and any(
        isinstance(value, int) and float(value) != value for value in present
    )
    if _holds_decimals(column, kind) or not (is_inexact or kind in _OF_SEVERAL_TYPES):
        return column
    if len(present) and all(map(pandas.api.types.is_list_like, present)):
        return column.map(list, na_action="ignore")
    return column.map(as_text, na_action="ignore").astype("string")


def load_frame(run: Run, frame: Any) -> tuple[Table, dict[str, str]]:
    """A pandas frame as a working table, and the kinds of its columns that `fitted` must type.

    DuckDB types a column of objects by a sample, and rounds the rest to fit. Here it sees them all.
    """
    import pandas

    decimals, is_plain = {}, True
    for position, (name, column) in enumerate(frame.items()):
        if column.dtype == object and not run.engine.own_sql:
            kind = pandas.api.types.infer_dtype(column)
            if _holds_decimals(column, kind) and frame.columns.is_unique:
                texts = column.map(lambda value: f"{Decimal(value):f}", na_action="ignore")
                frame.isetitem(position, texts.astype("string"))
                decimals[name] = "NUMERIC"
            is_plain &= kind == "string" or name in decimals
    with nullcontext() if is_plain else run.engine.tuned("pandas_analyze_sample", len(frame) + 1):
        return run.load(frame), decimals


def batches_of(cursor: Any) -> Iterator[list[Any]]:
    """The rest of a DB-API cursor's rows, as tuples."""
    while rows := list(cursor.fetchmany(BATCH_ROWS)):
        if type(rows[0]) is not tuple:
            rows = [tuple(row.values() if isinstance(row, Mapping) else row) for row in rows]
        yield rows


def load_batches(
    run: Run, batches: Iterable[list[Any]], names: Sequence[str]
) -> tuple[Table, dict[str, str]]:
    """As `load_frame`, for rows that come a batch at a time. A column of NULLs is of kind EMPTY."""
    import numpy
    import pandas

    parts: list[tuple[Table, dict[str, str]]] = []
    for rows in batches:
        # Three times as quick as pandas is with a list of rows.
        cells = numpy.fromiter(chain.from_iterable(rows), object, len(rows) * len(names))
        frame = pandas.DataFrame(cells.reshape(len(rows), -1), columns=list(names), dtype=object)
        empty = [n for n, first in zip(names, rows[0], strict=True) if first is None]
        empty = [name for name in empty if frame[name].isna().all()]
        for position, (_, column) in enumerate(frame.items()):
            frame.isetitem(position, of_one_type(column))
        table, decimals = load_frame(run, frame)
        types = run.columns(table) | decimals
        parts.append((table, {name: types[name] for name in names if name not in empty}))
    seen = {name: {types[name] for _, types in parts if name in types} for name in names}
    mixed = [n for n in names if len(seen[n]) > 1 and not all(map(is_nested, seen[n]))]
    table = run.table("sources/databases.stacked", parts=parts, seen=seen, mixed=mixed)
    run.drop(*(part for part, _ in parts))
    kinds = {name: "EMPTY" for name in names if not seen[name]}
    for name, found in seen.items():
        if (name in mixed or "NUMERIC" in found) and all(map(is_number, found - {"NUMERIC"})):
            kinds[name] = "DOUBLE" if "DOUBLE" in found else "NUMERIC"
    return table, kinds


def _holds_decimals(column: Any, kind: str) -> bool:
    return kind == "decimal" or (
        kind == "mixed-integer" and {*map(type, column.dropna())} == {int, Decimal}
    )
