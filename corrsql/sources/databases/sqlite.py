"""Reads a SQLite file through ADBC's driver, which runs in a process of its own."""

import json
import os
import re
import subprocess
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from corrsql.engine import Run, Table, identifier
from corrsql.sources.databases import sqlite_process
from corrsql.sources.databases.base import (
    Query,
    RemoteColumn,
    RemoteDatabase,
    by_its_collation,
    driver,
    fetch,
    statement,
    store_batches,
)

_FIRST_ROWS = 1_000
# SQLite has no such types, and holds them as text or as integers.
_DECLARED = {
    ("DATE", "text"): "DATE",
    ("DATETIME", "text"): "TIMESTAMP",
    ("TIMESTAMP", "text"): "TIMESTAMP",
    ("BOOL", "integer"): "BOOLEAN",
    ("BOOLEAN", "integer"): "BOOLEAN",
    ("JSON", "text"): "JSON",
}
# What SQLite makes of a declared type, by a part of its name.
_AFFINITIES = {"integer": "INT|BOOL", "real": "REAL|FLOA|DOUB|NUM|DEC"}
_ARROW_TYPES = {"integer": "int64", "real": "double", "text": "string", "blob": "binary"}
_MISMATCH = "Type mismatch"


class SQLite(RemoteDatabase):
    """Any value may stand in any column, while the driver takes a type from the first rows.

    So a made-up first row sets each type, and a later value that does not fit starts a second try.
    """

    @contextmanager
    def connect(self, run: Run) -> Iterator[Query]:
        uri = f"{Path(self.address).as_uri()}?mode=ro"
        command = [sys.executable, "-P", sqlite_process.__file__, uri]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
        pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        with (
            driver("adbc_driver_sqlite", "sqlite", self),
            subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL, **pipes) as child,
        ):
            try:
                yield lambda sql: _ask(child, sql)
            finally:
                child.kill()

    def tables(self, connection: Query) -> list[tuple[str, str, bool]]:
        return fetch(connection, statement("sqlite_tables"))

    def names(self, connection: Query, rows: str) -> list[str]:
        return list(_declared_types(connection, rows))

    def outline(self, run: Run, connection: Query, rows: str, names: dict[str, str]) -> Table:
        return self.load(run, connection, rows, names, _FIRST_ROWS)

    def load(
        self, run: Run, connection: Query, rows: str, names: dict[str, str], limit: int | None
    ) -> Table:
        declared = _declared_types(connection, rows)
        types = {name: declared[theirs] for name, theirs in names.items()}
        try:
            return _load(run, connection, names, types, limit, _FIRST_ROWS)
        except OSError as error:
            if _MISMATCH not in str(error):
                raise
        return _load(run, connection, names, types, limit, limit)


def _ask(child: Any, sql: str) -> tuple[Any, Iterator[Any]]:
    import pyarrow

    child.stdin.write(f"{json.dumps(sql)}\n".encode())
    child.stdin.flush()
    reader = pyarrow.ipc.open_stream(child.stdout)

    def batches() -> Iterator[Any]:
        yield from reader
        if failure := json.loads(child.stdout.readline() or '"The reading process has ended."'):
            raise OSError(failure)

    # A statement with no columns has no reader, so its outcome is read at once.
    return reader.schema, batches() if reader.schema else iter(list(batches()))


def _declared_types(query: Query, rows: str) -> dict[str, str]:
    """Also makes the temporary view from which the rows are read."""
    fetch(query, statement("sqlite_view", rows=rows))
    return dict(fetch(query, statement("sqlite_columns")))


def _load(
    run: Run,
    query: Query,
    names: dict[str, str],
    declared: dict[str, str],
    limit: int | None,
    examined: int | None,
) -> Table:
    # A file of text, once imported, has '' for a missing number or date.
    values = {
        name: statement("sqlite_blank_as_null", column=identifier(theirs))
        if re.search("|".join([*_AFFINITIES.values(), "DATE|TIME"]), declared[name])
        else identifier(theirs)
        for name, theirs in names.items()
    }
    (found,) = fetch(query, statement("sqlite_kinds", values=values.values(), limit=examined))
    kinds = {name: _kind(seen, declared[name]) for name, seen in zip(names, found, strict=True)}
    columns = {}
    for name, kind in kinds.items():
        exact = statement("sqlite_value", value=values[name], kind=kind, declared=declared[name])
        columns[name] = RemoteColumn(exact, declared=_DECLARED.get((declared[name], kind)))
        if kind == "text":
            theirs = identifier(names[name])
            columns[name] = by_its_collation(query, "corrsql_source", theirs, columns[name])
    schema, stream = query(statement("sqlite_select", columns=columns, kinds=kinds, limit=limit))

    def batches() -> Iterator[Any]:
        # Within its first batch, the driver makes text of numbers, with seven digits.
        if list(map(str, schema.types)) != [_ARROW_TYPES[kind] for kind in kinds.values()]:
            deque(stream, maxlen=0)  # Empties the pipe, for the second try.
            raise OSError(_MISMATCH)
        yield next(stream).slice(1)
        yield from stream

    return store_batches(run, schema, batches(), columns)


def _kind(seen: str, declared: str) -> str:
    """The one kind of value that holds all those `seen`, or with none the column's affinity."""
    if "text" in seen or ("long" in seen and "real" in seen):
        return "text"
    widest = [kind for kind in ("blob", "real", "integer") if kind in seen]
    widest += [kind for kind, names in _AFFINITIES.items() if re.search(names, declared)]
    return next(iter(widest), "text")
