"""Copies data frames, DuckDB relations and Python lists into the database."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import chain
from typing import Any

import duckdb

from corrsql.engine import Run, Table
from corrsql.engine.settings import as_typed
from corrsql.errors import InputError
from corrsql.sources.databases.base import statement
from corrsql.sources.databases.duck import load_relation
from corrsql.sources.databases.postgres import DECLARED, type_of
from corrsql.sources.files.structure import column_names, names_a_total
from corrsql.sources.source import ArrowStream, Source, describe
from corrsql.sources.values import fitted

_TICKS = {"0", "1", "0.0", "1.0", "False", "True"}
_OF_SEVERAL_TYPES = ("mixed", "mixed-integer", "empty")


def open_object(run: Run, data: Any) -> Source:
    if isinstance(data, duckdb.DuckDBPyRelation):
        return _open_relation(run, data)
    library = type(data).__module__.partition(".")[0]
    declared: dict[str, str | None] = {}
    if hasattr(data, "fetchall"):
        data, declared = _from_cursor(data)
    elif hasattr(data, "scanner"):  # An Arrow data set.
        data = data.scanner().to_reader()
    if hasattr(data, "isetitem"):
        data = _without_margins(_with_one_level(data))
        source = _open_pandas(run, frame := _from_pandas(data), declared)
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
        "The source must be a table's name, a SELECT, a file's path, a data frame or a list of "
        f"lists, not {type(data).__name__}."
    )


def _open_frame(
    run: Run, frame: object, names: Iterable[str], declared: Mapping[str, str | None] = {}
) -> Source:
    with run.engine.blame("Cannot read the data frame"):
        source = describe(run, fitted(run, run.load(frame), declared), "a data frame")
    return replace(source, headings=dict(zip(source.columns, names, strict=False)))


def _open_pandas(run: Run, frame: Any, declared: Mapping[str, str | None]) -> Source:
    with _typed_by_all_rows(run, frame) as decimals:
        return _open_frame(run, frame, frame.columns, {**declared, **decimals})


@contextmanager
def _typed_by_all_rows(run: Run, frame: Any) -> Iterator[dict[str, str]]:
    """DuckDB types a column of objects by a sample of its rows, and rounds the others to fit.

    In this block it looks at them all. Decimals go as text, and this gives their columns.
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
        yield decimals


def _holds_decimals(column: Any, kind: str) -> bool:
    return kind == "decimal" or (
        kind == "mixed-integer" and {*map(type, column.dropna())} == {int, Decimal}
    )


def _open_relation(run: Run, relation: duckdb.DuckDBPyRelation) -> Source:
    with run.engine.blame("Cannot read the relation"):
        try:
            with run.engine.registered(relation, "corrsql_relation") as name:
                rows = as_typed(run.engine.render("engine/rows", table=name))
                table = run.table("engine/rows", table=Table.of(rows))
        except duckdb.InvalidInputException:  # It belongs to another connection.
            names = column_names(relation.columns, len(relation.columns))
            table = load_relation(run, relation, {name: at for at, name in enumerate(names)})
    return describe(run, table, "a relation")


def _from_cursor(cursor: Any) -> tuple[Any, dict[str, str | None]]:
    """The rest of a DB-API cursor's rows, or of a SQLAlchemy result's; and their declared types."""
    import pandas

    if hasattr(cursor, "keys"):
        names = list(cursor.keys())
    elif not (names := [column[0] for column in cursor.description or ()]):
        raise InputError("The cursor has no rows to give. Execute a SELECT on it first.")
    is_adbc = hasattr(cursor, "adbc_statement")
    fields = _postgres_fields(cursor.fetch_record_batch().schema) if is_adbc else {}
    rows = [[*(row.values() if isinstance(row, Mapping) else row)] for row in cursor.fetchall()]
    frame = pandas.DataFrame(rows, columns=names, dtype=object)
    for name in (name for name, kind in fields.items() if kind.endswith("money")):
        with cursor.connection.cursor() as other:
            scale = other.execute(statement("postgres_money_scale")).fetchone()[0]
        frame[name] = frame[name].map(partial(_amount, scale), na_action="ignore")
    return frame, {name: DECLARED.get(kind) for name, kind in fields.items()}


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
            frame.isetitem(position, _of_one_type(column))
    return frame


def _of_one_type(column: Any) -> Any:
    """A column of Python objects. DuckDB would take its type from a sample, and fail later."""
    import pandas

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
    return column.map(str, na_action="ignore").astype("string")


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
    items = _of_one_type(pandas.Series(list(chain.from_iterable(baskets)), dtype=object))
    if items.dtype == object and any(isinstance(item, list) for item in items.dropna()[:1]):
        raise InputError("An item must be a single value, such as a name or a number, not a list.")
    positions = numpy.arange(len(baskets)).repeat(list(map(len, baskets)))
    frame = pandas.DataFrame({"position": positions, "item": items})
    with (
        run.engine.blame("Cannot read the list of baskets"),
        _typed_by_all_rows(run, frame) as decimals,
    ):
        mentions = fitted(run, run.load(frame), decimals)
    table = run.table("sources/baskets.of_lists", mentions=mentions, baskets=len(baskets))
    run.drop(mentions)
    return describe(run, table, "a list of baskets")


def _is_a_matrix_of_ticks(rows: list[list[Any]]) -> bool:
    """Baskets may hold 0 and 1 as items, but not each the same long run of them."""
    widths = set(map(len, rows))
    cells = chain.from_iterable(rows)
    return len(widths) == 1 and max(widths) > 2 and all(str(cell) in _TICKS for cell in cells)
