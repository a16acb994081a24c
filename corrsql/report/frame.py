"""A result as a pandas data frame."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from corrsql.engine import Run, Table, render

if TYPE_CHECKING:
    import pandas

_pausing = threading.RLock()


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
            select = render("report/rows.columns", rows=rows, names=[name], blank=[])
            frame[name] = pandas.Series(
                [row[0] for row in run.engine.fetch(select)[1]], dtype=object
            )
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
    """Most of the time of making a million lists would go to looking for cycles among them."""
    # Threads take turns, or one could take another's pause for the program's own choice.
    with _pausing:
        was_running = gc.isenabled()
        gc.disable()
        try:
            yield
        finally:
            if was_running:
                gc.enable()
