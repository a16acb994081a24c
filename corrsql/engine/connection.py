"""A DuckDB connection that may be the user's, and is left as it was found."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from secrets import token_hex
from typing import Any

import duckdb

from corrsql.engine.base import CLOSED, Trace
from corrsql.engine.interrupts import on_ctrl_c
from corrsql.engine.settings import REQUIRED, SPELLED_OUT, explicit, with_typed_replaced
from corrsql.engine.templates import render
from corrsql.errors import Error, InputError

_LOST = (
    "DuckDB has aborted the connection's open transaction, so its uncommitted changes are lost, "
    "even if commit() returns. Call rollback(), and make them again."
)
# The other settings that a job consults. They are read once, at its start.
_CONSULTED = ("lock_configuration", "memory_limit", "preserve_insertion_order", "threads")


class Connection:
    def __init__(self, driver: duckdb.DuckDBPyConnection, *, lent: bool) -> None:
        self._driver: duckdb.DuckDBPyConnection | None = driver
        self.lent = lent
        self.in_users_transaction = False
        self._is_borrowed = False
        self._spell_out = False
        self._consulted: dict[str, Any] = {}
        # The values to put back, of the settings that have been changed.
        self._changed: dict[str, Any] = {}
        # The table that holds the rows of each SELECT of the user's that was read apart.
        self._read_apart: dict[str, str] = {}

    @property
    def driver(self) -> duckdb.DuckDBPyConnection:
        if self._driver is None:
            raise InputError(CLOSED)
        return self._driver

    def close(self) -> None:
        if self._driver is not None and not self.lent:
            self._driver.close()
        self._driver = None

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        """The span of one job. Whatever error ends it also tells of a transaction that is lost."""
        if self._is_borrowed:
            yield
            return
        self._is_borrowed, self.in_users_transaction = True, self.lent
        try:
            # Outside a transaction, each statement gets an id of its own.
            ids = [self.ask("transaction_id") for _ in range(2 * self.lent)]
            self.in_users_transaction = self.lent and ids[0] == ids[1]
            self._standardise()
            with on_ctrl_c(self.driver.interrupt):
                yield
        except BaseException as error:
            if self._is_aborted():
                if isinstance(error, Exception):
                    kind = type(error) if isinstance(error, Error) else InputError
                    raise kind(f"{error}\n{_LOST}") from error
                error.add_note(_LOST)
            raise
        finally:
            self._is_borrowed = False
            self._restore_settings(list(self._changed))
            self._consulted.clear()
            self.drop(list(self._read_apart.values()))
            self._read_apart.clear()

    def execute(self, statement: str, trace: Trace = None) -> duckdb.DuckDBPyConnection:
        self.check(statement)
        if self._changed.keys() & REQUIRED:
            statement = with_typed_replaced(statement, self._as_the_user_reads)
        statement = self.spelled_out(statement)
        if trace is not None:
            trace.append(statement)
        return self.driver.execute(statement)

    def spelled_out(self, statement: str) -> str:
        return explicit(statement) if self._spell_out else statement

    def check(self, statement: str) -> None:
        """A wrong name or type aborts a transaction if it is executed, but not if it is bound."""
        if self.in_users_transaction:
            kinds = [each.type for each in self.driver.extract_statements(statement)]
            if kinds == [duckdb.StatementType.SELECT]:
                self.driver.sql(self.spelled_out(statement))

    def ask(self, step: str, /, **parameters: Any) -> list[Any]:
        """The values that a statement about the connection gives."""
        rows = self.driver.execute(render(f"engine/connection.{step}", **parameters)).fetchall()
        return [value for row in rows for value in row]

    def drop(self, names: list[str]) -> None:
        # The user may have closed the connection, or left its transaction aborted.
        with suppress(duckdb.Error, InputError):
            if names:
                self.driver.execute(render("engine/tables.drop", names=names)).fetchall()

    def setting(self, name: str) -> Any:
        if name in self._consulted:
            return self._consulted[name]
        return self.ask("settings", names=[name])[0]

    def configure(self, name: str, value: object, scope: str = "SESSION") -> None:
        self._consulted.pop(name, None)
        self.ask("set", name=name, value=value, scope=scope)

    def put_back(self, name: str, value: Any, scope: str = "SESSION") -> None:
        """Give a setting the `value` that it showed earlier: by RESET, if that is its default."""
        self.configure(name, None, scope)
        if self.setting(name) != value:
            # A size is shown cut to one decimal, so 953.6 MiB would come back as 953.5.
            self.configure(name, value.replace(" ", "5 ") if "." in str(value) else value, scope)

    def change(self, name: str, value: object) -> None:
        """Change a setting for this connection alone, until `restore` or the end of the job."""
        self._changed.setdefault(name, self.setting(name))
        self.configure(name, value)

    def restore(self, name: str) -> None:
        if name in self._changed:
            self.put_back(name, self._changed.pop(name))

    def _standardise(self) -> None:
        names = [*_CONSULTED, *SPELLED_OUT, *REQUIRED]
        found = dict(zip(names, self.ask("settings", names=names), strict=True))
        self._consulted = {name: found[name] for name in _CONSULTED}
        self._spell_out = not SPELLED_OUT.items() <= found.items()
        for name, value in REQUIRED.items() - found.items():
            if found["lock_configuration"]:
                raise InputError(
                    f"corrsql needs the setting {name} to be {value!r}, and the connection has "
                    f"locked it at {found[name]!r}. Lend it another connection."
                )
            self.change(name, value)

    def _restore_settings(self, names: list[str]) -> None:
        # An aborted transaction refuses SET. The user's next statement must still find it aborted.
        if aborted := self._changed and self._is_aborted():
            self.driver.rollback().begin()
        for name in names:
            self.restore(name)
        if aborted:
            with suppress(duckdb.Error):
                self.ask("abort")

    def _is_aborted(self) -> bool:
        try:
            if self.in_users_transaction:
                self.ask("transaction_id")
        except (duckdb.Error, InputError) as error:
            return isinstance(error, duckdb.TransactionException)
        return False

    def _as_the_user_reads(self, select: str) -> str:
        """A SELECT of the rows that `select` has under the connection's own settings."""
        if select not in self._read_apart:
            self.check(select)
            name = f"corrsql_as_typed_{token_hex(6)}"
            self._restore_settings(list(REQUIRED))
            try:
                self.execute(render("engine/tables.create", name=name, select=select)).fetchall()
            finally:
                if not self._is_aborted():
                    self._standardise()
            self._read_apart[select] = name
        return render("engine/rows", table=self._read_apart[select])
