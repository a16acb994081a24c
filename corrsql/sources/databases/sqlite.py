"""Reads a SQLite file as any other connection, but in a process of its own."""

import marshal
import pickle
import re
import sqlite3
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from corrsql.sources.databases import sqlite_process
from corrsql.sources.databases.base import RemoteColumn, by_its_collation, statement
from corrsql.sources.databases.connections import OpenConnection, Session

# SQLite has no such types, and holds them as text or as integers.
_DECLARED = {"DATE": "DATE", "JSON": "JSON"}
_DECLARED |= dict.fromkeys(("DATETIME", "TIMESTAMP"), "TIMESTAMP")
_DECLARED |= dict.fromkeys(("BOOL", "BOOLEAN"), "BOOLEAN")
_NUMBER = re.compile("INT|BOOL|REAL|FLOA|DOUB|NUM|DEC")


class SQLite(OpenConnection):
    def session(self, stack: ExitStack) -> Session:
        uri = f"{Path(self.address).as_uri()}?mode=ro"
        pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        command = [sys.executable, "-I", "-S", sqlite_process.__file__, uri]
        child = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL, **pipes))
        stack.callback(child.kill)
        return Session(_Process(child), "sqlite")

    def tables(self, connection: Session) -> list[tuple[str, str, bool]]:
        return connection.fetch(statement("sqlite_tables"))

    def names(self, connection: Session, rows: str) -> list[str]:
        return list(_declared_types(connection, rows))

    def columns(
        self, connection: Session, rows: str, names: dict[str, str]
    ) -> dict[str, RemoteColumn]:
        types, columns = _declared_types(connection, rows), {}
        for name, theirs in names.items():
            kind, sql = types[theirs], connection.quoted(theirs)
            if (is_number := _NUMBER.search(kind)) or re.search("DATE|TIME", kind):
                # A file of text, once imported, has '' for a missing number or date.
                blank = statement("sqlite_blank_as_null", column=sql)
                columns[name] = RemoteColumn(blank, is_number and "DOUBLE", _DECLARED.get(kind))
            else:
                column = RemoteColumn(sql, declared=_DECLARED.get(kind))
                columns[name] = by_its_collation(connection.fetch, rows, sql, column)
        return columns


def _declared_types(session: Session, rows: str) -> dict[str, str]:
    session.fetch(statement("sqlite_view", rows=rows))
    return dict(session.fetch(statement("sqlite_columns")))


class _Process:
    """As much of a DB-API connection and its cursor as a session uses."""

    def __init__(self, child: Any) -> None:
        self._child = child

    def cursor(self) -> Self:
        return self

    def close(self) -> None:
        """The process outlives its statements."""

    def execute(self, sql: str) -> None:
        pickle.dump(sql, self._child.stdin)
        self._child.stdin.flush()

    def fetchmany(self, size: int) -> list[Any]:
        try:
            rows: list[Any] | str = marshal.loads(pickle.load(self._child.stdout))
        except (EOFError, pickle.UnpicklingError):
            rows = "The reading process has ended."
        if isinstance(rows, str):
            raise sqlite3.Error(rows)
        return rows
