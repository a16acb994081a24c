"""The DuckDB connection, with its errors turned into corrsql's."""

import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import TYPE_CHECKING, Any

import duckdb

from corrsql.engine.base import CLOSED, LEAST_WORK_TO_SPREAD, Engine, Trace
from corrsql.engine.inputs import files_named
from corrsql.engine.interrupts import on_ctrl_c
from corrsql.engine.run import Table
from corrsql.engine.settings import REQUIRED, SPELLED_OUT, explicit, with_typed_replaced
from corrsql.engine.templates import render
from corrsql.errors import Error, InputError, LimitError

if TYPE_CHECKING:
    import pandas

_LOST = (
    "DuckDB has aborted the connection's open transaction, so its uncommitted changes are lost, "
    "even if commit() returns. Call rollback(), and make them again."
)
_ROW_GROUP = 122_880
_MOST_PARTS = 8


class DuckEngine(Engine):
    dialect = "duckdb"

    def __init__(self, connection: duckdb.DuckDBPyConnection, *, lent: bool) -> None:
        super().__init__()
        self._connection: duckdb.DuckDBPyConnection | None = connection
        self._lent = lent
        # What `close` undoes before it closes the connection.
        self.closing: list[Callable[[], None]] = []
        self._running = False
        self._in_users_transaction = False
        self._spell_out = False
        # The values to put back, of the settings that a run has changed.
        self._changed: dict[str, Any] = {}
        # The working table of each SELECT of the user's that this run has read apart.
        self._read_apart: dict[str, str] = {}
        # The tables behind `relation`, and those that were dropped in a transaction of the user's.
        self._lent_out: set[str] = set()
        self._left_over: set[str] = set()

    @contextmanager
    def running(self) -> Iterator[None]:
        with ExitStack() as stack:
            if not self._running:
                stack.enter_context(self._borrowed())
                stack.enter_context(on_ctrl_c(self._interrupt))
            yield

    def store(self, name: str, select: str, trace: Trace = None) -> int:
        self._bind(select)
        statement = render("engine/tables.create", name=name, select=select)
        return int(self.fetch(statement, trace)[1][0][0])

    def fetch(self, statement: str, trace: Trace = None) -> tuple[tuple[str, ...], list[Any]]:
        with self._open():
            cursor = self._execute(statement, trace)
            return tuple(column[0] for column in cursor.description or ()), cursor.fetchall()

    def df(self, select: str, trace: Trace = None) -> "pandas.DataFrame":
        with self._open():
            return self._execute(select, trace).df()

    def columns(self, select: str) -> dict[str, str]:
        with self._open() as connection:
            relation = connection.sql(self.native(select))
            return dict(zip(relation.columns, map(str, relation.types), strict=True))

    def native(self, select: str) -> str:
        return explicit(select) if self._spell_out else select

    def relation(self, table: Table) -> duckdb.DuckDBPyRelation:
        with self._open() as connection:
            relation = connection.sql(self.in_order(table))
        self._lent_out.add(table.sql)
        # The finalizer holds the table for as long as the relation, or one built on it, lives.
        weakref.finalize(relation, id, table)
        return relation

    def will_read(self, source: object) -> None:
        for each in (source, *self._ask("views")):
            super().will_read(each)

    def files_in_use(self) -> set[Path]:
        named = map(files_named, self._ask("databases") + self._ask("views"))
        return self.files_read.union(*named)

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
        return Table.of(render("engine/tables.spread", table=table, parts=parts))

    def setting(self, name: str) -> Any:
        return self._ask("settings", names=[name])[0]

    def configure(self, name: str, value: object, scope: str = "SESSION") -> None:
        self._ask("set", name=name, value=value, scope=scope)

    def put_back(self, name: str, value: Any, scope: str = "SESSION") -> None:
        """Give a setting the `value` that it showed earlier, by default if that is the default."""
        self.configure(name, None, scope)
        if self.setting(name) != value:
            # A size is shown cut to one decimal, so 953.6 MiB would come back as 953.5.
            self.configure(name, value.replace(" ", "5 ") if "." in str(value) else value, scope)

    def memory(self) -> int:
        return int(self._ask("memory")[0])

    @contextmanager
    def tuned(self, name: str, value: object) -> Iterator[None]:
        if name in self._changed or self.setting("lock_configuration"):
            yield
            return
        self._change(name, value)
        yield
        # After a failure, the end of the run does this.
        self.put_back(name, self._changed.pop(name))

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
        return self._ask("transaction_id") == self._ask("transaction_id")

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
            self._lent_out.clear()
            if self._lent:
                self.drop(self._kept | self._left_over)
            elif self._connection is not None:
                with self._connection:
                    while self.closing:
                        self.closing.pop()()
            self._connection = None

    @contextmanager
    def _borrowed(self) -> Iterator[None]:
        """The span of the outermost run, after which the connection is as it was found."""
        self._running, self._in_users_transaction = True, self._lent
        try:
            self._in_users_transaction = self._lent and self.in_transaction
            self._standardise()
            yield
        except BaseException as error:
            if not self._is_aborted():
                raise
            if not isinstance(error, Exception):
                error.add_note(_LOST)
                raise
            kind = type(error) if isinstance(error, Error) else InputError
            raise kind(f"{error}\n{_LOST}") from error
        finally:
            self._running = False
            self._restore_settings()
            self.drop(self._read_apart.values())
            self._read_apart.clear()

    def _standardise(self) -> None:
        names = ["lock_configuration", *SPELLED_OUT, *REQUIRED]
        found = dict(zip(names, self._ask("settings", names=names), strict=True))
        self._spell_out = not SPELLED_OUT.items() <= found.items()
        for name, value in REQUIRED.items() - found.items():
            if found["lock_configuration"]:
                raise InputError(
                    f"corrsql needs the setting {name} to be {value!r}, and the connection has "
                    f"locked it at {found[name]!r}. Lend it another connection."
                )
            self._change(name, value)

    def _change(self, name: str, value: object) -> None:
        self._changed[name] = self.setting(name)
        self.configure(name, value)

    def _restore_settings(self) -> None:
        # An aborted transaction refuses SET. The user's next statement must still find it aborted.
        if aborted := self._changed and self._is_aborted():
            with self._open() as connection:
                connection.rollback()
                connection.begin()
        while self._changed:
            self.put_back(*self._changed.popitem())
        if aborted:
            with suppress(duckdb.Error):
                self._ask("abort")

    def _is_aborted(self) -> bool:
        with suppress(InputError):
            try:
                if self._in_users_transaction:
                    self._ask("transaction_id")
            except duckdb.TransactionException:
                return True
        return False

    def _ask(self, step: str, /, **parameters: Any) -> list[Any]:
        """The values that a statement about the connection gives."""
        with self._open() as connection:
            rows = connection.execute(render(f"engine/connection.{step}", **parameters)).fetchall()
        return [value for row in rows for value in row]

    def _execute(self, statement: str, trace: Trace) -> duckdb.DuckDBPyConnection:
        self._bind(statement)
        if self._changed.keys() & REQUIRED:
            statement = with_typed_replaced(statement, self._as_the_user_reads)
        statement = self.native(statement)
        if trace is not None:
            trace.append(statement)
        with self._open() as connection:
            return connection.execute(statement)

    def _as_the_user_reads(self, select: str) -> str:
        """A SELECT of the rows that `select` has under the connection's own settings."""
        if select not in self._read_apart:
            ours = {name: self.setting(name) for name in self._changed}
            self._restore_settings()
            name = self._read_apart[select] = f"corrsql_as_typed_{token_hex(6)}"
            try:
                self.store(name, select)
            finally:
                for setting, value in ours.items() if not self._is_aborted() else ():
                    self._change(setting, value)
        return self.in_order(Table(self._read_apart[select]))

    def _bind(self, statement: str) -> None:
        """A wrong name or type aborts a transaction if it is executed, but not if it is bound."""
        if self._in_users_transaction:
            with self._open() as connection:
                kinds = [each.type for each in connection.extract_statements(statement)]
            if kinds == [duckdb.StatementType.SELECT]:
                self.columns(statement)

    def _drop(self, names: list[str]) -> None:
        if self._in_users_transaction:
            self._left_over.update(names)  # A rollback would bring them back.
        # The user may have closed the connection, or left its transaction aborted.
        with suppress(duckdb.Error, InputError):
            if self._lent_out.intersection(names):
                self._lent_out.difference_update(names)
                views = " ".join(self._ask("views"))
                self._left_over.update(name for name in names if name in views)
                names = [name for name in names if name not in views]
            if names:
                self.fetch(render("engine/tables.drop", names=names))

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
            except duckdb.ConnectionException as error:
                raise InputError(CLOSED) from error
            except duckdb.CatalogException as error:
                if any(f"name {name} " in str(error) for name in self._kept):
                    raise InputError(
                        "These rows were made in a transaction that was rolled back, and have gone "
                        "with it. Make them again."
                    ) from error
                raise
            except duckdb.IOException as error:
                if "duckdb_temp_" in str(error) or "Failed to create directory" in str(error):
                    raise LimitError(
                        "The job does not fit in memory, and DuckDB cannot write to its temporary "
                        f"directory. Raise memory_limit, or work in another folder. ({error})"
                    ) from error
                raise
            except RuntimeError as error:
                # DuckDB's word for a Ctrl-C that it saw before Python did.
                if str(error) == "Query interrupted":
                    self._interrupt()
                    raise KeyboardInterrupt from None
                raise
