"""What each kind of database does for the reader."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from corrsql.engine import Run, Table
from corrsql.engine.templates import render
from corrsql.errors import InputError
from corrsql.sources.source import ArrowStream
from corrsql.sources.syntax import unquoted
from corrsql.sources.values import fitted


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
    # How to connect, or a connection; and its name, without any password.
    address: Any
    label: str
    quotes_keep_case: ClassVar[bool] = False

    def __repr__(self) -> str:
        return self.label

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """A driver's errors in this block are the user's to mend."""
        try:
            yield
        except Exception as error:
            # DB-API gives them no common class, only a common name.
            names = {kind.__name__ for kind in type(error).__mro__}
            if not names & {"Error", "SQLAlchemyError", "ArrowException", "OSError"}:
                raise
            reason = " ".join(str(error).partition("\nQuery was:")[0].split())
            raise InputError(f"Cannot read {self.label}: {reason}") from error

    def name_meant(self, part: str) -> str:
        """What this database makes of one part of a name, which may be in quotes."""
        return unquoted(part)

    @abstractmethod
    def connect(self, run: Run) -> AbstractContextManager[Any]:
        """A connection, whose errors are the user's to mend."""

    @abstractmethod
    def tables(self, connection: Any) -> list[tuple[str, str, bool]] | None:
        """Each table's and view's schema and name, and whether its name alone finds it."""

    def as_typed(self, connection: Any, table: str) -> str:
        """What follows FROM for a table's name, if the tables are not known."""
        return table

    @abstractmethod
    def names(self, connection: Any, rows: str) -> list[str]:
        """The columns of `rows`, which is what follows FROM."""

    @abstractmethod
    def load(
        self, run: Run, connection: Any, rows: str, names: dict[str, str], limit: int | None
    ) -> Table:
        """Copy columns of `rows` to a working table. `names` maps their names here to theirs."""

    @abstractmethod
    def outline(
        self, run: Run, connection: Any, rows: str, names: dict[str, str], wanted: Collection[str]
    ) -> Table:
        """A table with the types that `load` would give, at no great cost to the database."""


def statement(step: str, /, **parameters: Any) -> str:
    return render(f"sources/databases.{step}", **parameters)


def store(run: Run, stream: object, columns: dict[str, RemoteColumn]) -> Table:
    """A working table of an Arrow stream's rows, under these names and with their own types."""
    with run.engine.registered(stream, "corrsql_stream") as name:
        table = run.table("sources/databases.arrived", stream=name, columns=columns)
    return fitted(run, table, {name: each.declared for name, each in columns.items()})


def by_its_collation(
    fetch: Callable[[str], list[Any]], rows: str, name: str, column: RemoteColumn
) -> RemoteColumn:
    (looseness,) = fetch(statement("equality", rows=rows, column=name))
    return column.in_one_spelling(name, *looseness)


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
