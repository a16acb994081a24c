"""Puts generated rows into the database."""

from collections.abc import Iterable

import pandas as pd

from corrsql.engine import Output, Record, Run


def generated(run: Run, name: str, batches: Iterable[pd.DataFrame]) -> Output:
    """The rows of all the batches, in order, as a result."""
    parts = []
    for batch in batches:
        parts.append(run.load(batch))
        run.progress(f"{sum(part.rows for part in parts):,} rows made")
    table = parts[0] if len(parts) == 1 else run.table("engine/union", tables=parts)
    run.keep(table)
    return Output("table", table, Record(name, seconds=run.seconds))


def store(run: Run, tables: dict[str, pd.DataFrame]) -> None:
    """Create ordinary tables. One that exists already is an error."""
    with run.transaction(), run.engine.blame("Cannot create the demo's tables"):
        for name, frame in tables.items():
            select = run.engine.in_order(run.load(frame))
            run.execute("engine/tables.create", name=name, select=select, temporary=False)
