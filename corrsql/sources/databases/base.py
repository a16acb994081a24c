"""What each kind of database does for the reader."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from importlib import import_module
from typing import Any, ClassVar, NamedTuple

from corrsql.engine import Run, Table
from corrsql.engine.templates import render
from corrsql.errors import InputError
from corrsql.sources.source import ArrowStream
from corrsql.sources.syntax import unquoted
from corrsql.sources.values import fitted

# Runs a statement in the other database. Gives its Arrow schema, and its batches as they arrive.
Query = Callable[[str], tuple[Any, Iterator[Any]]]


class RemoteColumn(NamedTuple):
    # What the other database is asked for, in its own SQL.
    sql: str
    # The type to give it on arrival, if it does not arrive as itself.
    type: str | None = None
    # A type that it takes only if all its values fit: one of those in `fitting_types`.
    declared: str | None = None

    def in_one_spelling(self, name: str, ignores_case: bool, ignores_more: bool) -> "RemoteColumn":
        """Where the database takes several spellings for one value, fetch one of them for all."""
        if not (ignores_case or ignores_more):
            return self
        sql = statement("one_spelling", column=name, value=self.sql)
        return RemoteColumn(sql, declared="NOCASE" if ignores_case else None)


@dataclass(frozen=True)
class RemoteDatabase(ABC):
    # How to connect, and the same without any password.
    address: str
    label: str
    quotes_keep_case: ClassVar[bool] = False

    def __repr__(self) -> str:
        return self.label

    def name_meant(self, part: str) -> str:
        """What this database makes of one part of a name, which may be in quotes."""
        return unquoted(part)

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


def store(run: Run, stream: object, columns: dict[str, RemoteColumn]) -> Table:
    """A working table of an Arrow stream's rows, under these names and with their own types."""
    with run.engine.registered(stream, "corrsql_stream") as name:
        table = run.table("sources/databases.arrived", stream=name, columns=columns)
    return fitted(run, table, {name: each.declared for name, each in columns.items()})


def fetch(query: Query, sql: str) -> list[Any]:
    columns = ([column.to_pylist() for column in batch.columns] for batch in query(sql)[1])
    return [row for batch in columns for row in zip(*batch, strict=True)]


def by_its_collation(query: Query, rows: str, name: str, column: RemoteColumn) -> RemoteColumn:
    (looseness,) = fetch(query, statement("equality", rows=rows, column=name))
    return column.in_one_spelling(name, *looseness)


@contextmanager
def driver(package: str, extra: str, database: RemoteDatabase) -> Iterator[Any]:
    """One of ADBC's drivers, whose errors in this block are the user's to mend."""
    try:
        pyarrow, module = import_module("pyarrow"), import_module(package)
        manager = import_module("adbc_driver_manager")
    except ImportError as error:
        raise InputError(
            f"Reading {database.label} needs the extra {extra}: pip install 'corrsql[{extra}]'."
        ) from error
    try:
        yield module
    except (manager.Error, OSError, pyarrow.ArrowException) as error:
        reason = " ".join(str(error).partition("\nQuery was:")[0].split())
        raise InputError(f"Cannot read {database.label}: {reason}") from error


def store_batches(
    run: Run, schema: Any, batches: Iterable[Any], columns: dict[str, RemoteColumn]
) -> Table:
    """As `store`. A stream that breaks off raises its own error, and aborts no transaction."""
    import pyarrow

    failures: list[BaseException] = []
    is_whole = False

    def guarded() -> Iterator[Any]:
        nonlocal is_whole
        try:
            try:
                yield from batches
                is_whole = True
            except Exception as error:
                failures.append(error)
        except BaseException as interrupt:  # It may land while the error that it caused is handled.
            failures.insert(0, interrupt)

    reader = pyarrow.RecordBatchReader.from_batches(schema, guarded())
    table = store(run, ArrowStream(reader.__arrow_c_stream__), columns)
    if not is_whole:
        run.drop(table)
        raise failures[0]
    return table


def select(rows: str, columns: Sequence[RemoteColumn], limit: int | None) -> str:
    return statement("select", rows=rows, columns=[column.sql for column in columns], limit=limit)
