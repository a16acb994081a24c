"""Reads a saved result back."""

import json

from corrsql.arguments import unknown
from corrsql.engine import Level, Output, Run, Summary
from corrsql.storage.catalog import Catalog, folded


def load(run: Run, name: str) -> Output:
    """A copy of the result saved as `name`, which a later save leaves as it is."""
    with run.engine.blame(f"Cannot read the saved result {name!r}"), run.transaction():
        catalog = Catalog.read(run)
        saved = catalog.results.get(folded(str(name)))
        if saved is None:
            raise unknown("saved result", name, [s.record.name for s in catalog.results.values()])
        catalog.check_whole(saved)
        layout = saved.layout
        items = catalog.table(layout["items"]) if layout["items"] else None
        tables = {
            part["extra"]: run.table(
                "storage/restored", table=catalog.table(part["table"]), items=items, part=part
            )
            for part in layout["parts"]
        }
    run.keep(*tables.values())
    record = saved.record
    summary = Summary(
        source=record.source,
        baskets=record.n,
        items=record.items,
        rows_left_out=record.rows_left_out,
        parameters=json.loads(record.parameters),
        notes=json.loads(record.notes),
        levels=[Level(**level) for level in json.loads(record.levels)],
        seconds=record.seconds,
    )
    return Output(
        kind=record.kind,
        table=tables.pop(None),
        summary=summary,
        by=tuple(layout["by"]),
        sort=layout["sort"],
        statements=json.loads(record.statements),
        extras=tables,
    )
