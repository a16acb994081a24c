"""Reads a SQLite file through ADBC's driver."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from corrsql.engine import Run, Table, identifier
from corrsql.sources.databases.base import Column, Database, adbc, statement, store_batches

_FIRST_ROWS = 1_000
_BATCH_ROWS = 1 << 15
# SQLite has no such types, and holds them as text or as integers.
_DECLARED = {
    ("DATE", "text"): "DATE",
    ("DATETIME", "text"): "TIMESTAMP",
    ("TIMESTAMP", "text"): "TIMESTAMP",
    ("BOOL", "integer"): "BOOLEAN",
    ("BOOLEAN", "integer"): "BOOLEAN",
}
_AFFINITIES = {"integer": "INT|BOOL", "real": "REAL|FLOA|DOUB|NUM|DEC"}


class SQLite(Database):
    """Any value may stand in any column, while the driver takes a type from the first rows.

    So a made-up first row sets each type, and a later value that does not fit starts a second try.
    """

    @contextmanager
    def connect(self, run: Run) -> Iterator[Any]:
        uri = f"{Path(self.address).as_uri()}?mode=ro"
        with adbc("adbc_driver_sqlite", "sqlite", self, uri) as cursor:
            cursor.adbc_statement.set_options(**{"adbc.sqlite.query.batch_rows": str(_BATCH_ROWS)})
            yield cursor

    def tables(self, connection: Any) -> list[tuple[str, str, bool]]:
        return list(connection.execute(statement("sqlite_tables")).fetchall())

    def names(self, connection: Any, rows: str) -> list[str]:
        return list(_declared_types(connection, rows))

    def outline(self, run: Run, connection: Any, rows: str, names: dict[str, str]) -> Table:
        return self.load(run, connection, rows, names, _FIRST_ROWS)

    def load(
        self, run: Run, connection: Any, rows: str, names: dict[str, str], limit: int | None
    ) -> Table:
        declared = _declared_types(connection, rows)
        types = {name: declared[theirs] for name, theirs in names.items()}
        try:
            return _load(run, connection, names, types, limit, _FIRST_ROWS)
        except OSError as error:
            if "Type mismatch" not in str(error):
                raise
        return _load(run, connection, names, types, limit, limit)


def _declared_types(cursor: Any, rows: str) -> dict[str, str]:
    """Also makes the temporary view from which the rows are read."""
    cursor.execute(statement("sqlite_view", rows=rows))
    return dict(cursor.execute(statement("sqlite_columns")).fetchall())


def _load(
    run: Run,
    cursor: Any,
    names: dict[str, str],
    declared: dict[str, str],
    limit: int | None,
    examined: int | None,
) -> Table:
    affinities = {
        name: next((kind for kind in _AFFINITIES if re.search(_AFFINITIES[kind], text)), "text")
        for name, text in declared.items()
    }
    # A file of text, once imported, has '' for a missing number or date.
    values = {
        name: statement("sqlite_blank_as_null", column=identifier(theirs))
        if re.search("INT|BOOL|REAL|FLOA|DOUB|NUM|DEC|DATE|TIME", declared[name])
        else identifier(theirs)
        for name, theirs in names.items()
    }
    found = cursor.execute(statement("sqlite_kinds", values=values.values(), limit=examined))
    kinds = {
        name: "text" if "text" in seen else _widest(seen) or affinities[name]
        for name, seen in zip(names, found.fetchall()[0], strict=True)
    }
    columns = {
        name: Column(values[name], declared=_DECLARED.get((declared[name], kinds[name])))
        for name in names
    }
    cursor.execute(statement("sqlite_select", columns=columns, kinds=kinds, limit=limit))
    reader = cursor.fetch_record_batch()

    def batches() -> Iterator[Any]:
        yield reader.read_next_batch().slice(1)
        yield from reader

    return store_batches(run, reader.schema, batches(), columns)


def _widest(seen: str) -> str | None:
    return next((kind for kind in ("blob", "real", "integer") if kind in seen), None)
