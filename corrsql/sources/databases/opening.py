"""Finds a database and its table, and makes a source of them."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from weakref import WeakKeyDictionary

from corrsql.arguments import listing, unknown
from corrsql.engine import Run, Table, identifier
from corrsql.engine.locks import database_kind, first_bytes
from corrsql.errors import InputError
from corrsql.sources import syntax
from corrsql.sources.databases.base import RemoteDatabase
from corrsql.sources.databases.connections import OpenConnection
from corrsql.sources.databases.drivers import is_connection
from corrsql.sources.databases.duck import DuckFile
from corrsql.sources.databases.postgres import Postgres
from corrsql.sources.databases.sqlite import SQLite
from corrsql.sources.files.structure import column_names
from corrsql.sources.source import FileOptions, Source, describe

_IN_FILES = {"SQLite": SQLite, "DuckDB": DuckFile}


@dataclass(frozen=True)
class RemoteTable:
    database: RemoteDatabase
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


def find_database(name: object) -> RemoteDatabase | None:
    """The database behind a connection, at a URL, or in the file of this name."""
    if not isinstance(name, str):
        return OpenConnection(name, "a connection") if is_connection(name) else None
    if server := Postgres.at(name):
        return server
    try:
        path = Path(name).expanduser().absolute()
        kind = database_kind(first_bytes(path)) if path.is_file() else None
    except (OSError, RuntimeError, ValueError):  # It may be a query.
        return None
    return _IN_FILES[kind](str(path), name) if kind else None


def open_table(
    run: Run, database: RemoteDatabase, options: FileOptions, mentions: str = ""
) -> Source:
    """The table or SELECT that the option `table` names. Its rows are read when they are needed.

    The types of the columns that the call `mentions` are sure to be known; with none, all of them.
    """
    table = options.get("table")
    syntax.check_whole(table)
    with database.connect(run) as connection:
        if isinstance(table, str) and syntax.looks_like_sql(table):
            rows = f"(\n{syntax.without_semicolon(table)}\n) corrsql_rows"
        elif (tables := database.tables(connection)) is not None:
            rows = _find(database, tables, table)
        elif isinstance(table, str):
            rows = database.as_typed(connection, table)
        else:
            raise InputError("Name the connection's table, or write a SELECT, in table=.")
        theirs = database.names(connection, rows)
        # Of two names that differ only in case, the one that needs no quotes there keeps its own.
        ordered = sorted(theirs, key=lambda name: database.name_meant(name) != name)
        ours = dict(zip(ordered, column_names(ordered, len(ordered)), strict=True))
        names = {ours[name]: name for name in theirs}
        # A name that a join gives twice cannot be asked for.
        names = {name: names[name] for name in names if theirs.count(names[name]) == 1}
        if not names:
            raise InputError(f"{table} has no column with a name of its own.")
        outline = database.outline(run, connection, rows, names, syntax.mentioned(names, mentions))
    source = describe(run, outline, database.label, repeatable=False)
    return replace(
        source, headings=names, options=options, remote=RemoteTable(database, rows, names)
    )


def _find(database: RemoteDatabase, tables: list[tuple[str, str, bool]], table: object) -> str:
    """By the database's own rule for names; failing that, as typed, or in any letter case."""
    shown = {
        (name if bare else f"{schema}.{name}"): (schema, name) for schema, name, bare in tables
    }
    if table is None:
        raise InputError(
            f"{database.label} is a database. Name its table, or write a SELECT, in table=. "
            f"Its tables are {listing(shown) or 'none'}."
        )
    paths: list[tuple[tuple[str, ...], tuple[str, str]]] = [(each[:2], each[:2]) for each in tables]
    paths += [((name,), (schema, name)) for schema, name, bare in tables if bare]
    parts = syntax.name_parts(str(table), quoted=True)
    for wanted in tuple(map(database.name_meant, parts)), (str(table),), _unquoted(parts):
        if found := [path for written, path in paths if written == wanted]:
            return ".".join(map(identifier, found[0]))
    folded = ".".join(_unquoted(parts)).casefold()
    found = [path for written, path in paths if ".".join(written).casefold() == folded]
    if not found or (database.quotes_keep_case and '"' in str(table)):
        raise unknown("table", table, shown)
    if len(found) > 1:
        choices = [".".join(map(identifier, path)) for path in found]
        raise InputError(f"{table!r} could be any of {listing(choices)}. Name one, in its quotes.")
    return ".".join(map(identifier, found[0]))


def _unquoted(parts: list[str]) -> tuple[str, ...]:
    return tuple(map(syntax.unquoted, parts))
