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
    rows = run.engine.in_order(table)
    frame = run.df("report/rows.columns", rows=rows, names=columns, blank=exact)
    with _collector_paused():
        for name in exact:
            _, values = run.engine.fetch(
                render("report/rows.columns", rows=rows, names=[name], blank=[])
            )
            frame[name] = pandas.Series([value for (value,) in values], dtype=object)
    return frame


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Half the time of making a million lists goes to looking for cycles among them."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()
