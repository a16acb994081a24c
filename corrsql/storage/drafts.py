"""Replaces saved tables, so that a failure in writing the new ones leaves the old ones."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from secrets import token_hex

from corrsql.engine import Run, Table
from corrsql.storage.catalog import Catalog


@contextmanager
def in_place_of(run: Run, catalog: Catalog, old: list[str]) -> Iterator[Callable[[str], Table]]:
    """Gives the table to create for each new name. On DuckDB, call it inside a transaction."""

    def drop_old() -> None:
        for name in old:
            run.execute("storage/saving.drop", table=catalog.table(name))

    if not run.engine.is_spark:
        drop_old()
        yield catalog.table
        return

    # Spark has no transactions, so the new tables take their names only when all are whole.
    drafts: dict[str, Table] = {}
    try:
        yield lambda name: drafts.setdefault(name, catalog.table(f"{name}_{token_hex(6)}"))
    except BaseException:
        for draft in drafts.values():
            run.execute("storage/saving.drop", table=draft)
        raise
    drop_old()
    for name, draft in drafts.items():
        run.execute("storage/saving.rename", table=draft, name=name)
