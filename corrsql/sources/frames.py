"""Copies data frames, DuckDB relations and Python lists into the database."""

from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

import duckdb

from corrsql.engine import Run
from corrsql.errors import InputError
from corrsql.sources.source import Source, describe


def open_object(run: Run, data: Any) -> Source:
    library = type(data).__module__.partition(".")[0]
    if library in ("pandas", "polars", "numpy") and not hasattr(data, "collect_schema"):
        data = _from_pandas(data) if hasattr(data, "columns") else list(data)
    elif isinstance(data, duckdb.DuckDBPyRelation):
        return _open_relation(run, data)
    if hasattr(data, "__arrow_c_stream__") or hasattr(data, "collect_schema"):
        with run.engine.blame("Cannot read the data frame"):
            return describe(run, run.load(data), "a data frame")
    if isinstance(data, Iterable) and not isinstance(data, Mapping | bytes):
        return _open_lists(run, list(data))
    raise InputError(
        "The source must be a table's name, a SELECT, a file's path, a data frame or a list of "
        f"lists, not {type(data).__name__}."
    )


def _open_relation(run: Run, relation: duckdb.DuckDBPyRelation) -> Source:
    with run.engine.blame("Cannot read the relation"):
        try:
            table = run.load(relation)
        except duckdb.InvalidInputException:  # It belongs to another connection.
            table = run.load(relation.df(date_as_object=True))
    return describe(run, table, "a relation")


def _from_pandas(frame: Any) -> Any:
    """The frame, with what DuckDB would drop or misread made plain."""
    import pandas

    if frame.columns.empty:
        raise InputError("The data frame has no columns.")
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = (frame.reset_index(named) if named else frame).rename(columns=str)
    for position, (_, column) in enumerate(frame.items()):
        if isinstance(column.dtype, pandas.SparseDtype):
            frame.isetitem(position, column.sparse.to_dense())
        elif column.dtype == object:
            frame.isetitem(position, column.map(_set_as_list))
    return frame


def _set_as_list(cell: object) -> object:
    return list(cell) if isinstance(cell, set | frozenset | tuple) else cell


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
    items = pandas.Series(list(chain.from_iterable(baskets)), dtype=object)
    kind_of_items = pandas.api.types.infer_dtype(items.dropna())
    if kind_of_items in ("mixed", "mixed-integer", "empty"):
        items = items.map(str, na_action="ignore").astype("string")
    elif kind_of_items == "integer":
        items = items.convert_dtypes()
    positions = numpy.arange(len(baskets)).repeat(list(map(len, baskets)))
    with run.engine.blame("Cannot read the list of baskets"):
        mentions = run.load(pandas.DataFrame({"position": positions, "item": items}))
    table = run.table("sources/lists", mentions=mentions, baskets=len(baskets))
    run.drop(mentions)
    return describe(run, table, "a list of baskets")
