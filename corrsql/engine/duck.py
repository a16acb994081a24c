"""The DuckDB connection, with its errors turned into corrsql's."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import TYPE_CHECKING, Any

import duckdb

from corrsql.engine.base import CLOSED, LEAST_WORK_TO_SPREAD, Engine, Trace
from corrsql.engine.interrupts import on_ctrl_c
from corrsql.engine.run import Table
from corrsql.engine.templates import render
from corrsql.errors import InputError, LimitError

if TYPE_CHECKING:
    import pandas

_ROW_GROUP = 122_880
_MOST_PARTS = 8


class DuckEngine(Engine):
    dialect = "duckdb"

    def __init__(self, connection: duckdb.DuckDBPyConnection, *, lent: bool) -> None:
        super().__init__()
        self._connection: duckdb.DuckDBPyConnection | None = connection
        self._lent = lent

    def running(self) -> AbstractContextManager[None]:
        return on_ctrl_c(self._interrupt)

    def store(self, name: str, select: str, trace: Trace = None) -> int:
        return int(self.fetch(render("engine/create", name=name, select=select), trace)[1][0][0])

    def fetch(self, statement: str, trace: Trace = None) -> tuple[tuple[str, ...], list[Any]]:
        if trace is not None:
            trace.append(statement)
        with self._open() as connection:
            cursor = connection.execute(statement)
            return tuple(column[0] for column in cursor.description or ()), cursor.fetchall()

    def df(self, select: str, trace: Trace = None) -> "pandas.DataFrame":
        if trace is not None:
            trace.append(select)
        with self._open() as connection:
            return connection.execute(select).df()

    def columns(self, select: str) -> dict[str, str]:
        with self._open() as connection:
            relation = connection.sql(select)
            return dict(zip(relation.columns, map(str, relation.types), strict=True))

    def relation(self, table: Table) -> duckdb.DuckDBPyRelation:
        with self._open() as connection:
            self._pinned.append(table)
            return connection.sql(self.in_order(table))

    @property
    def preserves_order(self) -> bool:
        return bool(self.setting("preserve_insertion_order"))

    @property
    def parts(self) -> int:
        return min(int(self.setting("threads")), _MOST_PARTS)

    def spread(self, table: Table, work: int) -> Table:
        parts = self.parts if work > LEAST_WORK_TO_SPREAD else 1
        if parts == 1 or table.rows >= _ROW_GROUP * 2 * parts:
            return table
        return Table.of(render("engine/spread", table=table, parts=parts))

    def setting(self, name: str) -> Any:
        return self.fetch(render("engine/setting", name=name))[1][0][0]

    def memory(self) -> int:
        return int(self.fetch(render("engine/memory"))[1][0][0])

    @contextmanager
    def tuned(self, name: str, value: object) -> Iterator[None]:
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

    @property
    def in_transaction(self) -> bool:
        # Outside a transaction, each statement gets an id of its own.
        first, second = (self.fetch(render("engine/transaction_id"))[1] for _ in range(2))
        return first == second

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._open() as connection:
            if self.in_transaction:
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

    def close(self) -> None:
        with self.lock:
            if self._lent:
                self.drop(self._kept)
            elif self._connection is not None:
                self._connection.close()
            self._connection = None

    def _drop(self, names: list[str]) -> None:
        if self._connection is not None:
            # The caller may have closed a lent connection, or left its transaction aborted.
            with suppress(duckdb.Error):
                self.fetch(render("engine/drop", names=names))

    def _interrupt(self) -> None:
        if self._connection is not None:
            self._connection.interrupt()

    @contextmanager
    def _open(self) -> Iterator[duckdb.DuckDBPyConnection]:
        if self._connection is None:
            raise InputError(CLOSED)
        with self.lock:
            try:
                yield self._connection
            except duckdb.OutOfMemoryException as error:
                raise LimitError(
                    "The job needs more memory or temporary disk space than it may use. Raise "
                    f"memory_limit, or narrow the search. ({str(error).splitlines()[0]})"
                ) from error
            except RuntimeError as error:
                # DuckDB's word for a Ctrl-C that it saw before Python did.
                if str(error) == "Query interrupted":
                    self._interrupt()
                    raise KeyboardInterrupt from None
                raise
