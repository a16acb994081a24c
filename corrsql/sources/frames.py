"""Copies data frames, DuckDB relations and Python lists into the database."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from itertools import chain
from typing import Any

import duckdb

from corrsql.engine import Run
from corrsql.errors import InputError
from corrsql.sources.databases.base import statement
from corrsql.sources.databases.duck import copy_relation
from corrsql.sources.databases.postgres import DECLARED, type_of
from corrsql.sources.files.structure import column_names, names_a_total
from corrsql.sources.objects import batches_of, load_batches, load_frame, of_one_type
from corrsql.sources.source import ArrowStream, Source, describe
from corrsql.sources.values import fitted

_TICKS = {"0", "1", "0.0", "1.0", "False", "True"}


def open_object(run: Run, data: Any) -> Source:
    if isinstance(data, duckdb.DuckDBPyRelation):
        with run.engine.blame("Cannot read the relation"):
            table = copy_relation(run, data, column_names(data.columns, len(data.columns)))
        return describe(run, table, "a relation")
    library = type(data).__module__.partition(".")[0]
    if hasattr(data, "fetchall"):
        return _open_cursor(run, data)
    if hasattr(data, "scanner"):  # An Arrow data set.
        data = data.scanner().to_reader()
    if hasattr(data, "isetitem"):
        data = _without_margins(_with_one_level(data))
        source = _open_frame(run, frame := _from_pandas(data), frame.columns)
        return replace(source, index=tuple(source.columns)[: frame.shape[1] - data.shape[1]])
    if hasattr(data, "collect_schema"):
        frame = data.lazy().collect()
        return _open_frame(run, ArrowStream(frame.__arrow_c_stream__), frame.columns)
    if hasattr(data, "__arrow_c_stream__") and library not in ("pandas", "polars"):
        fields = _postgres_fields(getattr(data, "schema", None))
        if money := [name for name, kind in fields.items() if kind.endswith("money")]:
            raise InputError(
                f"The column {money[0]!r} is PostgreSQL's money, in cents or some other small "
                "unit. Select it as ::numeric, or pass the cursor or the database's URL."
            )
        declared = {name: DECLARED.get(kind) for name, kind in fields.items()}
        return _open_frame(run, data, getattr(data, "column_names", ()), declared)
    if isinstance(data, Iterable) and not isinstance(data, Mapping | bytes):
        return _open_lists(run, list(data))
    raise InputError(
        "The source must be a table's name, a SELECT, a file's path, a connection, a data frame or "
        f"a list of lists, not {type(data).__name__}."
    )


def _open_frame(
    run: Run, frame: object, names: Iterable[str], declared: Mapping[str, str | None] = {}
) -> Source:
    with run.engine.blame("Cannot read the data frame"):
        is_pandas = hasattr(frame, "isetitem")
        table, kinds = load_frame(run, frame) if is_pandas else (run.load(frame), declared)
        source = describe(run, fitted(run, table, kinds), "a data frame")
    return replace(source, headings=dict(zip(source.columns, names, strict=False)))


def _open_cursor(run: Run, cursor: Any) -> Source:
    """The rest of a DB-API cursor's rows, or of a SQLAlchemy result's."""
    if hasattr(cursor, "keys"):
        headings = list(cursor.keys())
    elif not (headings := [column[0] for column in cursor.description or ()]):
        raise InputError("The cursor has no rows to give. Execute a SELECT on it first.")
    names, batches = column_names(headings, len(headings)), batches_of(cursor)
    is_adbc = hasattr(cursor, "adbc_statement")
    fields = _postgres_fields(cursor.fetch_record_batch().schema) if is_adbc else {}
    if money := [name for name, kind in fields.items() if kind.endswith("money")]:
        rows = cursor.fetchall()
        with cursor.connection.cursor() as other:
            scale = other.execute(statement("postgres_money_scale")).fetchone()[0]
        columns = [
            [_amount(scale, each) for each in values] if heading in money else values
            for heading, values in zip(headings, zip(*rows, strict=True), strict=False)
        ]
        batches = filter(None, [list(zip(*columns, strict=True))])
    table, kinds = load_batches(run, batches, names)
    declared = {name: DECLARED.get(kind) for name, kind in fields.items()}
    source = describe(run, fitted(run, table, declared | kinds), "a data frame")
    return replace(source, headings=dict(zip(names, headings, strict=True)))


def _postgres_fields(schema: Any) -> dict[str, str]:
    """ADBC gives PostgreSQL's numeric as text and its money in cents, and notes each type."""
    fields = schema if type(schema).__module__.startswith("pyarrow") else ()
    return {field.name: type_of(field) for field in fields if type_of(field)}


def _amount(scale: int, cents: Any) -> Any:
    if isinstance(cents, list):
        return [_amount(scale, each) for each in cents]
    return None if cents is None else f"{Decimal(cents).scaleb(-scale):f}"


def _with_one_level(frame: Any) -> Any:
    """A pivot table's columns by their own names, without that of the value which fills them."""
    if frame.columns.nlevels == 1:
        return frame
    # A column that was the index has a name at the first level only.
    full = [labels for labels in frame.columns if labels[-1] != ""]
    levels = [at for at, labels in enumerate(zip(*full, strict=True)) if len(set(labels)) > 1]
    if len(levels) > 1 and frame.columns.names[0] is None and 0 in levels:
        raise InputError(
            "The frame's columns have several levels, with several values for each item. Choose "
            f"one, as in frame[{full[0][0]!r}]."
        )
    names = [
        labels[0] if labels[-1] == "" else " / ".join(str(labels[at]) for at in levels or [-1])
        for labels in frame.columns
    ]
    return frame.set_axis(names, axis="columns")


def _without_margins(frame: Any) -> Any:
    """A pivot table without its last row, if that and its last column have the name of a total."""
    last = [str(labels[-1]) for labels in (frame.index, frame.columns) if len(labels)]
    return frame.iloc[:-1] if len(last) == 2 and all(map(names_a_total, last)) else frame


def _from_pandas(frame: Any) -> Any:
    """The frame, with what DuckDB would drop or misread made plain."""
    import pandas

    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    if frame.columns.empty and not named:
        raise InputError("The data frame has no columns.")
    frame = (frame.reset_index(named) if named else frame).rename(columns=str)
    for position, (_, column) in enumerate(frame.items()):
        values = getattr(column.dtype, "categories", column).dtype
        if isinstance(column.dtype, pandas.SparseDtype):
            frame.isetitem(position, column.sparse.to_dense())
        elif isinstance(values, pandas.IntervalDtype | pandas.PeriodDtype):
            frame.isetitem(position, column.astype(object).map(str, na_action="ignore"))
        elif column.dtype == object:
            frame.isetitem(position, of_one_type(column))
    return frame


def _open_lists(run: Run, baskets: list[Any]) -> Source:
    import numpy
    import pandas

    for kind in set(map(type, baskets)):
        if issubclass(kind, str | bytes | Mapping) or not issubclass(kind, Iterable):
            raise InputError(
                "Each basket must be a list, set or tuple of items, as in [['tea', 'milk'], "
                f"['tea']], not {kind.__name__}."
            )
    baskets = list(map(list, baskets))
    if _is_a_matrix_of_ticks(baskets):
        raise InputError(
            "These rows hold only ticks, as a one-hot matrix does, but the items have no names. "
            "Pass pandas.DataFrame(matrix, columns=names)."
        )
    items = of_one_type(pandas.Series(list(chain.from_iterable(baskets)), dtype=object))
    if items.dtype == object and any(isinstance(item, list) for item in items.dropna()[:1]):
        raise InputError("An item must be a single value, such as a name or a number, not a list.")
    positions = numpy.arange(len(baskets)).repeat(list(map(len, baskets)))
    frame = pandas.DataFrame({"position": positions, "item": items})
    with run.engine.blame("Cannot read the list of baskets"):
        mentions = fitted(run, *load_frame(run, frame))
    table = run.table("sources/baskets.of_lists", mentions=mentions, baskets=len(baskets))
    run.drop(mentions)
    return describe(run, table, "a list of baskets")


def _is_a_matrix_of_ticks(rows: list[list[Any]]) -> bool:
    """Baskets may hold 0 and 1 as items, but not each the same long run of them."""
    widths = set(map(len, rows))
    cells = chain.from_iterable(rows)
    return len(widths) == 1 and max(widths) > 2 and all(str(cell) in _TICKS for cell in cells)
