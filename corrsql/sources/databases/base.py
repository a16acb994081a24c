"""What each kind of database does for the reader."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from importlib import import_module
from typing import Any, NamedTuple

from corrsql.engine import Run, Table
from corrsql.engine.templates import render
from corrsql.errors import InputError
from corrsql.sources.source import ArrowStream


class Column(NamedTuple):
    # What the other database is asked for, in its own SQL.
    sql: str
    # The type to give it on arrival, if it does not arrive as itself.
    type: str | None = None
    # A type that it takes only if all its values fit: NUMERIC, DATE, TIMESTAMP or BOOLEAN.
    declared: str | None = None


@dataclass(frozen=True)
class Database(ABC):
    # How to connect, and the same without any password.
    address: str
    label: str

    def __repr__(self) -> str:
        return self.label

    @abstractmethod
    def connect(self, run: Run) -> AbstractContextManager[Any]:
        """A read-only connection, whose errors are the user's to mend."""

    @abstractmethod
    def tables(self, connection: Any) -> list[tuple[str, str, bool]]:
        """Each table's and view's schema and name, and whether its name alone finds it."""

    @abstractmethod
    def names(self, connection: Any, rows: str) -> list[str]:
        """The columns of `rows`, which is what follows FROM."""

    @abstractmethod
    def load(
        self, run: Run, connection: Any, rows: str, names: dict[str, str], limit: int | None
    ) -> Table:
        """Copy columns of `rows` to a working table. `names` maps their names here to theirs."""

    @abstractmethod
    def outline(self, run: Run, connection: Any, rows: str, names: dict[str, str]) -> Table:
        """A table with the types that `load` would give, at no great cost to the database."""


def statement(step: str, /, **parameters: Any) -> str:
    return render(f"sources/databases.{step}", **parameters)


def store(run: Run, stream: object, columns: dict[str, Column]) -> Table:
    """A working table of an Arrow stream's rows, under these names and with their own types."""
    with run.engine.registered(stream, "corrsql_stream") as name:
        table = run.table("sources/databases.arrived", stream=name, columns=columns)
    declared = {name: column.declared for name, column in columns.items() if column.declared}
    if not declared:
        return table
    fitting = run.row("sources/databases.fitting_types", source=table, declared=declared)
    types = {name: kind for name, kind in zip(declared, fitting, strict=True) if kind}
    converted = run.table("sources/databases.converted", source=table, types=types)
    run.drop(table)
    return converted


@contextmanager
def adbc(driver: str, extra: str, database: Database, uri: str) -> Iterator[Any]:
    """A cursor of one of ADBC's drivers."""
    try:
        pyarrow, dbapi = import_module("pyarrow"), import_module(f"{driver}.dbapi")
    except ImportError as error:
        raise InputError(
            f"Reading {database.label} needs the extra {extra}: pip install 'corrsql[{extra}]'."
        ) from error
    try:
        with dbapi.connect(uri) as connection, connection.cursor() as cursor:
            yield cursor
    except (dbapi.Error, OSError, pyarrow.ArrowException) as error:
        reason = " ".join(str(error).partition("\nQuery was:")[0].split())
        raise InputError(f"Cannot read {database.label}: {reason}") from error


def store_batches(
    run: Run, schema: Any, batches: Iterable[Any], columns: dict[str, Column]
) -> Table:
    """As `store`. A stream that breaks off raises its own error, and aborts no transaction."""
    import pyarrow

    failures: list[BaseException] = []
    is_whole = False

    def guarded() -> Iterator[Any]:
        nonlocal is_whole
        try:
            yield from batches
            is_whole = True
        except BaseException as error:
            failures.append(error)

    reader = pyarrow.RecordBatchReader.from_batches(schema, guarded())
    table = store(run, ArrowStream(reader.__arrow_c_stream__), columns)
    if not is_whole:
        run.drop(table)
        raise failures[0]
    return table


def select(rows: str, columns: Sequence[Column], limit: int | None) -> str:
    return statement("select", rows=rows, columns=[column.sql for column in columns], limit=limit)
