"""The engine on DuckDB, with its errors turned into corrsql's."""

import weakref
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from corrsql.engine import spill
from corrsql.engine.base import CLOSED, LEAST_WORK_TO_SPREAD, Engine, Trace
from corrsql.engine.connection import Connection
from corrsql.engine.locks import restore_duckdb_lock
from corrsql.engine.settings import IS_DUCKDB_1
from corrsql.engine.steps import Table
from corrsql.engine.templates import render
from corrsql.errors import InputError, LimitError

if TYPE_CHECKING:
    import pandas

_ROW_GROUP = 122_880
_MOST_PARTS = 8
_NUMBERS = {"BOOLEAN", "INTEGER", "BIGINT", "DOUBLE"}
# pandas warns of a frame in many more pieces.
_MOST_BLOCKS = 60


class DuckEngine(Engine):
    dialect = "duckdb"

    def __init__(
        self, connection: duckdb.DuckDBPyConnection, *, lent: bool, file: Path | None = None
    ) -> None:
        super().__init__()
        self._file = file
        self.connection = Connection(connection, lent=lent)
        self.before_closing: Callable[[], None] = lambda: None
        # The tables behind `relation`, and those that only `close` can drop for good.
        self._lent_out: set[str] = set()
        self._left_over: set[str] = set()
        self._in_own_transaction = False

    @contextmanager
    def running(self) -> Iterator[None]:
        with self._open() as connection, connection.borrowed():
            yield

    def store(self, name: str, select: str, trace: Trace = None) -> int:
        with self._open() as connection:
            connection.check(select)
        statement = render("engine/tables.create", name=name, select=select)
        return int(self.fetch(statement, trace)[1][0][0])

    def fetch(self, statement: str, trace: Trace = None) -> tuple[tuple[str, ...], list[Any]]:
        with self._open() as connection:
            cursor = connection.execute(statement, trace)
            return tuple(column[0] for column in cursor.description or ()), cursor.fetchall()

    def df(self, select: str, trace: Trace = None) -> "pandas.DataFrame":
        with self._open() as connection:
            cursor = connection.execute(select, trace)
            types = [str(column[1]) for column in cursor.description]
            if len(types) > _MOST_BLOCKS or not _NUMBERS.issuperset(types):
                return cursor.df()
            return _without_copying(cursor.fetchnumpy())

    def columns(self, select: str) -> dict[str, str]:
        with self._open() as connection:
            relation = connection.driver.sql(self.native(select))
            return dict(zip(relation.columns, map(str, relation.types), strict=True))

    def holds(self, table: Table) -> bool:
        names = {part.sql for part in table.parts or [table]}
        return names <= set(self.connection.ask("temporary_tables"))

    def native(self, select: str) -> str:
        return self.connection.spelled_out(select)

    def relation(self, table: Table) -> duckdb.DuckDBPyRelation:
        with self._open() as connection:
            relation = connection.driver.sql(self.in_order(table))
        self._lent_out.update(part.sql for part in table.parts or [table])
        # The finalizer holds the table for as long as the relation, or one built on it, lives.
        # Before DuckDB 2, one that is built on it does not hold it, so the table stays until close.
        weakref.finalize(self if IS_DUCKDB_1 else relation, id, table)
        return relation

    @property
    def preserves_order(self) -> bool:
        return bool(self.setting("preserve_insertion_order"))

    @property
    def parts(self) -> int:
        return min(int(self.setting("threads")), _MOST_PARTS)

    def spread(self, table: Table, work: int) -> Table:
        parts = self.parts if work > LEAST_WORK_TO_SPREAD else 1
        if parts == 1 or table.parts or table.rows >= _ROW_GROUP * 2 * parts:
            return table
        return Table.of(render("engine/tables.spread", table=table, parts=parts))

    def setting(self, name: str) -> Any:
        with self._open() as connection:
            return connection.setting(name)

    def memory(self) -> int:
        # It is shown as in '1.5 GiB'.
        amount, _, unit = self.setting("memory_limit").partition(" ")
        return int(float(amount) * 1024 ** ("KMGTP".find(unit[0]) + 1))

    @contextmanager
    def tuned(self, name: str, value: object) -> Iterator[None]:
        if not self.setting("lock_configuration"):
            self.connection.change(name, value)
        yield
        # After a failure, the end of the run does this.
        self.connection.restore(name)

    def use_time_zone(self, zone: str | None) -> str:
        current = str(self.setting("TimeZone"))
        if zone is None or zone == current:
            return current
        if zone.casefold() not in map(str.casefold, self.connection.ask("time_zones")):
            raise InputError(f"There is no time zone {zone!r}. Name one as in 'Europe/Paris'.")
        if self.setting("lock_configuration"):
            raise InputError(
                f"These times are read in the zone {zone}, and the connection has locked its "
                f"TimeZone at {current}. Lend it another connection."
            )
        self.connection.change("TimeZone", zone)
        return zone

    def limiting_spill(self, rows: int) -> AbstractContextManager[None]:
        return spill.limited(self.connection.driver, rows)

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
            connection.driver.register(name, frame)
            try:
                yield name
            finally:
                with suppress(duckdb.TransactionException):
                    connection.driver.unregister(name)

    @property
    def in_transaction(self) -> bool:
        return self._in_own_transaction or self.connection.in_users_transaction

    @contextmanager
    def transaction(self) -> Iterator[None]:
        if self.in_transaction:
            yield
            return
        driver, self._in_own_transaction = self.connection.driver.begin(), True
        try:
            yield
        except BaseException:
            with suppress(duckdb.Error):
                driver.rollback()
            raise
        finally:
            self._in_own_transaction = False
        driver.commit()

    def close(self) -> None:
        with self.lock:
            if self.connection.lent:
                self.connection.drop([*self._kept, *self._left_over])
            self.before_closing()
            self.connection.close()
            if self._file:
                restore_duckdb_lock(self._file)

    def _drop(self, names: list[str]) -> None:
        if self.connection.in_users_transaction:
            self._left_over.update(names)  # A rollback would bring them back.
        if lent_out := self._lent_out.intersection(names):
            self._lent_out -= lent_out
            self._left_over |= lent_out
            # A view that was made from a relation does not keep that relation alive.
            with suppress(duckdb.Error, InputError):
                views = " ".join(self.connection.ask("views"))
                names = [name for name in names if name not in views]
        self.connection.drop(names)

    @contextmanager
    def _open(self) -> Iterator[Connection]:
        with self.lock:
            try:
                yield self.connection
            except duckdb.Error as error:
                if plain := self._explained(error):
                    raise plain from error
                raise
            except RuntimeError as error:
                # DuckDB's word for a Ctrl-C that it saw before Python did.
                if str(error) == "Query interrupted":
                    self.connection.driver.interrupt()
                    raise KeyboardInterrupt from None
                raise

    def _explained(self, error: duckdb.Error) -> Exception | None:
        reason = str(error).partition("\n")[0]
        if isinstance(error, duckdb.OutOfMemoryException):
            return LimitError(
                "The job needs more memory or temporary disk space than it may use. Raise "
                f"memory_limit, or narrow the search. ({reason})"
            )
        if "duckdb_temp_" in reason or "Failed to create directory" in reason:
            return LimitError(
                "The job does not fit in memory, and DuckDB cannot write to its temporary "
                f"directory. Raise memory_limit, or work in another folder. ({reason})"
            )
        if any(f"{name} does not exist" in reason for name in self._kept):
            return InputError(
                "These rows were made in a transaction that was rolled back, and have gone with "
                "it. Make them again."
            )
        return InputError(CLOSED) if isinstance(error, duckdb.ConnectionException) else None


def _without_copying(arrays: dict[str, Any]) -> "pandas.DataFrame":
    """DuckDB's own frame of numbers, which it would copy once more."""
    import numpy
    import pandas

    for name, values in arrays.items():
        if isinstance(values, numpy.ma.MaskedArray) and values.dtype.kind == "f":
            arrays[name] = values.filled(numpy.nan)
        elif isinstance(values, numpy.ma.MaskedArray):
            arrays[name] = pandas.Series(pandas.array(values.data)).mask(values.mask)
    return pandas.DataFrame(arrays, copy=False)
