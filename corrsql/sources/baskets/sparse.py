"""Reads a matrix of ticks, or a large sparse frame, as lists, at a cost that follows the ticks."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from corrsql.arguments import unknown
from corrsql.engine import Run
from corrsql.errors import InputError
from corrsql.sources.frames import open_object
from corrsql.sources.source import Source, describe

# Up to here, a sparse frame is read as any other, and all its columns can be grouped by.
_MOST_DENSE_CELLS = 2_000_000


def is_matrix(data: Any, names: list[Any]) -> bool:
    """SciPy's matrices, and NumPy's if their columns are named."""
    is_array = type(data).__name__ in ("ndarray", "matrix") and data.ndim == 2
    return hasattr(type(data), "tocoo") or (is_array and bool(names))


def open_matrix(run: Run, matrix: Any, names: list[Any]) -> Source:
    from scipy.sparse import coo_array

    if matrix.ndim != 2 or len(names) != matrix.shape[1] or matrix.dtype.kind not in "biuf":
        raise InputError(
            "A matrix needs a row for each basket, a number in each cell, and a different name "
            f"for each column in item=[...]. This one has the shape {matrix.shape} and the type "
            f"{matrix.dtype}, and item has {len(names):,} names."
        )
    cells = coo_array(matrix.tocsr() if hasattr(matrix, "tocsr") else matrix)
    ticked = cells.data > 0
    return _lists(run, cells.row[ticked], cells.col[ticked], names, matrix.shape[0], "a matrix")


def is_large_sparse_frame(data: Any) -> bool:
    # A Spark frame answers to any attribute, so its class is asked.
    is_frame = hasattr(type(data), "isetitem")
    if not is_frame or data.size <= _MOST_DENSE_CELLS or data.columns.nlevels > 1:
        return False
    return 2 * sum(map(_is_sparse, data.dtypes)) > len(data.columns)


def open_sparse_frame(
    run: Run, frame: Any, items: list[Any], facts: Collection[str], mentioned: str
) -> Source:
    """The columns that are `facts`, hold no ticks or are `mentioned` in SQL stay columns."""
    import numpy

    words = set(re.findall(r'(?<=")[^"]+(?=")|\w+', mentioned.casefold()))
    named, wanted = set(map(str.casefold, facts)), set(map(str, items))
    if missing := wanted - set(map(str, frame.columns)):
        raise unknown("column", missing.pop(), list(map(str, frame.columns)))
    rows, names, kept = [], [], []
    for place, (heading, column) in enumerate(frame.items()):
        name, cells = str(heading), column.array
        is_item = (
            name in wanted if wanted else name.casefold() not in named and _holds_ticks(column)
        )
        if is_item:
            names.append(name)
            if _is_sparse(cells.dtype) and not cells.fill_value > 0:
                rows.append(cells.sp_index.indices[cells.sp_values > 0])
            else:
                rows.append(numpy.flatnonzero(column.to_numpy(float, na_value=0) > 0))
        if name.casefold() in words or not (is_item or (wanted and _is_sparse(cells.dtype))):
            kept.append(place)
    columns = numpy.arange(len(rows)).repeat(list(map(len, rows)))
    source = _lists(run, numpy.concatenate(rows), columns, names, len(frame), "a data frame")
    if not (kept or any(frame.index.names)):
        return source
    others = open_object(run, frame.iloc[:, kept])
    table = run.table("sources/baskets.beside", others=others.table, lists=source.table)
    return replace(describe(run, table, source.label), index=others.index)


def _is_sparse(dtype: Any) -> bool:
    return type(dtype).__name__ == "SparseDtype" and dtype.kind in "biuf"


def _holds_ticks(column: Any) -> bool:
    dtype = column.dtype
    return _is_sparse(dtype) or (dtype.kind in "biuf" and bool(column.dropna().isin([0, 1]).all()))


def _lists(run: Run, rows: Any, columns: Any, names: list[Any], baskets: int, label: str) -> Source:
    import pandas

    ticks = run.load(pandas.DataFrame({"position": rows, "code": columns}))
    catalogue = open_object(run, pandas.DataFrame({"code": range(len(names)), "item": names}))
    mentions = run.view("sources/baskets.named_ticks", ticks=ticks, names=catalogue.table)
    table = run.table("sources/baskets.of_lists", mentions=mentions, baskets=baskets)
    run.drop(ticks)
    return describe(run, table, label)
