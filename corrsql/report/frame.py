"""A result as a pandas data frame."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from corrsql.engine import Run, Table, render

if TYPE_CHECKING:
    import pandas


def data_frame(run: Run, table: Table) -> "pandas.DataFrame":
    import pandas

    # DuckDB's own conversion would make arrays of lists, and floats of the longest integers.
    columns = run.columns(table)
    exact = [name for name, kind in columns.items() if kind.endswith(("]", "HUGEINT"))]
    if table.parts and "lhs" in exact:
        return _with_names(run, *table.parts)
    rows = run.engine.in_order(table)
    frame = run.df("report/rows.columns", rows=rows, names=columns, blank=exact)
    with _collector_paused():
        for name in exact:
            _, values = run.engine.fetch(
                render("report/rows.columns", rows=rows, names=[name], blank=[])
            )
            frame[name] = pandas.Series([value for (value,) in values], dtype=object)
    return frame


def _with_names(run: Run, numbered: Table, dictionary: Table) -> "pandas.DataFrame":
    """Most sides are repeats, so each is fetched once, and copied for each of its rules."""
    import numpy

    frame = data_frame(run, numbered)
    with _collector_paused():
        names: list[list[object]] = [[], *run.scalar("engine/rows", table=dictionary)]
        lists = numpy.fromiter(names, object, len(names))
        for side in "lhs", "rhs":
            copies = map(list.copy, lists[frame[side].to_numpy()].tolist())
            frame[side] = numpy.fromiter(copies, object, len(frame))
    return frame


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Half the time of making a million lists goes to looking for cycles among them."""
    was_running = gc.isenabled()
    gc.collect(1)
    gc.disable()
    try:
        yield
    finally:
        # This makes the new lists, and nothing else, old at a stroke. It spares them two looks.
        if not gc.get_freeze_count():
            gc.freeze()
            gc.unfreeze()
        if was_running:
            gc.enable()
