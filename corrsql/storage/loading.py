"""Reads a saved result back."""

import json

from corrsql.arguments import unknown
from corrsql.engine import Ability, Output, Run
from corrsql.errors import InputError
from corrsql.storage.catalog import Catalog, folded


def load(run: Run, name: str) -> Output:
    """A copy of the result saved as `name`, which a later save leaves as it is."""
    with run.engine.blame(f"Cannot read the saved result {name!r}"), run.transaction():
        catalog = Catalog.read(run)
        saved = catalog.results.get(folded(str(name)))
        if saved is None:
            raise unknown("saved result", name, [s.row.name for s in catalog.results.values()])
        catalog.check_whole(saved)
        layout = saved.layout
        items = catalog.table(layout["items"]) if layout["items"] else None
        tables = {
            part["extra"]: run.table(
                "storage/restored", table=catalog.table(part["table"]), items=items, part=part
            )
            for part in layout["parts"]
        }
        # With no transaction, the tables could be partly those of a later save.
        is_isolated = run.engine.can(Ability.TRANSACTIONS)
        if not is_isolated and Catalog.read(run).results.get(folded(str(name))) != saved:
            raise InputError(f"Another program saved {name!r} while it was read. Read it again.")
    run.keep(*tables.values())
    return Output(
        kind=saved.row.kind,
        table=tables.pop(None),
        record=saved.record,
        by=tuple(layout["by"]),
        sort=layout["sort"],
        statements=json.loads(saved.row.statements),
        extras=tables,
    )
