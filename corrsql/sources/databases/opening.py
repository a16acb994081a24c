"""Finds a database and its table, and makes a source of them."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from weakref import WeakKeyDictionary

from corrsql.arguments import listing, one_of
from corrsql.engine import Run, Table, identifier
from corrsql.errors import InputError
from corrsql.sources import syntax
from corrsql.sources.databases.base import Database
from corrsql.sources.databases.duck import DuckFile
from corrsql.sources.databases.postgres import Postgres
from corrsql.sources.databases.sqlite import SQLite
from corrsql.sources.files.structure import column_names
from corrsql.sources.source import FileOptions, Source, describe

_SIGNATURES = {
    SQLite: re.compile(rb"SQLite format 3\0"),
    DuckFile: re.compile(rb"(?s).{8}DUCK..\0\0"),
}


@dataclass(frozen=True)
class RemoteTable:
    database: Database
    # What follows FROM there.
    rows: str
    # Each column's name here, with its name there.
    names: dict[str, str]
    # What each run under way has fetched last.
    _fetched: WeakKeyDictionary[Run, tuple[set[str], Table]] = field(
        default_factory=WeakKeyDictionary
    )

    def fetch(self, run: Run, names: Collection[str], limit: int | None) -> Table:
        """A working table with at least these columns."""
        if (last := self._fetched.get(run)) and last[0].issuperset(names):
            return last[1]
        run.progress(f"Reading {self.database.label}")
        wanted = {name: theirs for name, theirs in self.names.items() if name in names}
        with self.database.connect(run) as connection:
            table = self.database.load(run, connection, self.rows, wanted, limit)
        if limit is None:
            self._fetched[run] = set(wanted), table
        return table

    def sibling(self, run: Run, table: str) -> Source:
        """Another table or SELECT of the same database."""
        return replace(open_table(run, self.database, {"table": table}), label=table)


def find_database(name: str) -> Database | None:
    """The database at a URL, or in the file of this name."""
    if server := Postgres.at(name):
        return server
    try:
        path = Path(name).expanduser().absolute()
        if not path.is_file():
            return None
        with path.open("rb") as stream:
            start = stream.read(16)
    except (OSError, RuntimeError, ValueError):  # It may be a query.
        return None
    return next(
        (kind(str(path), name) for kind in _SIGNATURES if _SIGNATURES[kind].match(start)), None
    )


def open_table(run: Run, database: Database, options: FileOptions) -> Source:
    """The table or SELECT that the option `table` names. None of its rows is read yet."""
    table = options.get("table")
    syntax.check_whole(table)
    with database.connect(run) as connection:
        if isinstance(table, str) and syntax.looks_like_sql(table):
            rows = f"(\n{syntax.without_semicolon(table)}\n) AS source"
        else:
            rows = _find(database.tables(connection), table, database.label)
        theirs = database.names(connection, rows)
        names = dict(zip(column_names(theirs, len(theirs)), theirs, strict=True))
        # A name that a join gives twice cannot be asked for.
        names = {name: names[name] for name in names if theirs.count(names[name]) == 1}
        if not names:
            raise InputError(f"{table} has no column with a name of its own.")
        outline = database.outline(run, connection, rows, names)
    source = describe(run, outline, database.label, repeatable=False)
    return replace(
        source, headings=names, options=options, remote=RemoteTable(database, rows, names)
    )


def _find(tables: list[tuple[str, str, bool]], table: object, label: str) -> str:
    paths = {
        (name if bare else f"{schema}.{name}"): (schema, name) for schema, name, bare in tables
    }
    if table is None:
        raise InputError(
            f"{label} is a database. Name its table, or write a SELECT, in table=. "
            f"Its tables are {listing(paths) or 'none'}."
        )
    qualified = {f"{schema}.{name}".casefold(): (schema, name) for schema, name, _ in tables}
    bare = str(table) if table in paths else ".".join(syntax.name_parts(str(table))) or str(table)
    path = paths.get(bare) or qualified.get(bare.casefold()) or paths[one_of("table", bare, paths)]
    return ".".join(map(identifier, path))
