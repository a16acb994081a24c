"""The DuckDB connection, with its errors turned into corrsql's."""

import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import TYPE_CHECKING, Any

import duckdb

from corrsql.engine.interrupts import on_ctrl_c
from corrsql.engine.run import Run, Table
from corrsql.engine.templates import render
from corrsql.errors import InputError, LimitError

if TYPE_CHECKING:
    import pandas


class Engine:
    def __init__(self, connection: duckdb.DuckDBPyConnection, *, lent: bool) -> None:
        self._connection: duckdb.DuckDBPyConnection | None = connection
        self._lent = lent
        self._kept: set[str] = set()
        self._unused: list[str] = []
        self._pinned: list[Table] = []
        # A connection runs one statement at a time, so threads take turns by whole runs.
        self.lock = threading.RLock()
        self.on_progress: Callable[[str], None] | None = None

    def run(self) -> Run:
        return Run(self)

    def interruptible(self) -> AbstractContextManager[None]:
        return on_ctrl_c(self._interrupt)

    def fetch(self, statement: str) -> tuple[tuple[str, ...], list[Any]]:
        with self._open() as connection:
            cursor = connection.execute(statement)
            return tuple(column[0] for column in cursor.description or ()), cursor.fetchall()

    def df(self, select: str) -> "pandas.DataFrame":
        with self._open() as connection:
            return connection.execute(select).df()

    def columns(self, select: str) -> dict[str, str]:
        with self._open() as connection:
            relation = connection.sql(select)
            return dict(zip(relation.columns, map(str, relation.types), strict=True))

    def relation(self, table: Table) -> duckdb.DuckDBPyRelation:
        """A lazy relation, which may outlive whatever holds `table`."""
        with self._open() as connection:
            self._pinned.append(table)
            return connection.sql(self.in_order(table))

    def in_order(self, table: Table) -> str:
        """A SELECT of a working table's rows in their stored order."""
        preserved = self.setting("preserve_insertion_order")
        return render("engine/in_order", table=table, preserved=preserved)

    def setting(self, name: str) -> Any:
        return self.fetch(render("engine/setting", name=name))[1][0][0]

    def memory(self) -> int:
        """The memory limit, in bytes."""
        return int(self.fetch(render("engine/memory"))[1][0][0])

    @contextmanager
    def tuned(self, name: str, value: object) -> Iterator[None]:
        """Change a setting that affects only speed, for this connection and this block."""
        before = self.setting(name)
        with suppress(duckdb.InvalidInputException):  # The configuration may be locked.
            self.fetch(render("engine/set", name=name, value=value, scope="SESSION"))
        try:
            yield
        finally:
            with suppress(duckdb.Error):
                self.fetch(render("engine/set", name=name, value=None, scope="SESSION"))
                if self.setting(name) != before:
                    self.fetch(render("engine/set", name=name, value=before, scope="SESSION"))

    @contextmanager
    def blame(self, cause: str) -> Iterator[None]:
        """Report a statement's failure as the user's to mend: for their SQL, files and values."""
        try:
            yield
        except duckdb.Error as error:
            reason = str(error).partition("\n\nLINE ")[0].strip()
            raise InputError(f"{cause}: {reason}") from error

    @contextmanager
    def registered(self, frame: object, name: str) -> Iterator[str]:
        with self._open() as connection:
            connection.register(name, frame)
            try:
                yield name
            finally:
                connection.unregister(name)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._open() as connection:
            # Outside a transaction, each statement gets an id of its own.
            first, second = (self.fetch(render("engine/transaction_id"))[1] for _ in range(2))
            if first == second:
                yield
                return
            connection.begin()
            try:
                yield
            except BaseException:
                with suppress(duckdb.Error):
                    connection.rollback()
                raise
            connection.commit()

    def drop(self, names: Iterable[str]) -> None:
        """Drop these working tables, and any that nothing refers to any more."""
        doomed = list(names)
        while self._unused:
            doomed.append(self._unused.pop())
        if doomed and self._connection is not None:
            # The caller may have closed a lent connection, or left its transaction aborted.
            with suppress(duckdb.Error):
                self.fetch(render("engine/drop", names=doomed))
            self._kept.difference_update(doomed)

    def drop_when_unused(self, table: Table) -> None:
        self._kept.add(table.sql)
        # Only queued: a finalizer can fire in the middle of another statement.
        weakref.finalize(table, self._unused.append, table.sql)

    def close(self) -> None:
        with self.lock:
            if self._lent:
                self.drop(self._kept)
            elif self._connection is not None:
                self._connection.close()
            self._connection = None

    def _interrupt(self) -> None:
        if self._connection is not None:
            self._connection.interrupt()

    @contextmanager
    def _open(self) -> Iterator[duckdb.DuckDBPyConnection]:
        if self._connection is None:
            raise InputError(
                "The database is closed. Read, export or save results before it is closed."
            )
        with self.lock:
            try:
                yield self._connection
            except duckdb.OutOfMemoryException as error:
                raise LimitError(
                    "The job needs more memory or temporary disk space than it may use. Raise "
                    f"memory_limit, or narrow the search. ({str(error).splitlines()[0]})"
                ) from error
            except RuntimeError as error:
                if isinstance(error.__cause__, KeyboardInterrupt):
                    self._interrupt()
                    raise error.__cause__ from None
                raise
