"""What a job may ask of a database, whichever it is."""

import threading
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any, ClassVar

from corrsql.engine.abilities import Ability, OwnSql
from corrsql.engine.quoting import identifier
from corrsql.engine.run import Run
from corrsql.engine.steps import Table
from corrsql.engine.templates import render
from corrsql.errors import InputError

if TYPE_CHECKING:
    import pandas

CLOSED = "The database is closed. Read, export or save results before it is closed."

LEAST_WORK_TO_SPREAD = 100_000
# Gains each statement, in the form in which the database ran it.
Trace = list[str] | None


class Engine(ABC):
    """Takes statements in DuckDB's dialect, as the templates write them."""

    # sqlglot's name for the dialect of the users' own SQL.
    dialect: ClassVar[str]
    # The folder under sql/ whose templates stand in for those of the same name.
    overrides: ClassVar[str | None] = None
    # What it cannot do, each with the reason that a user is given.
    lacks: ClassVar[Mapping[Ability, str]] = {}

    def __init__(self) -> None:
        self._kept: set[str] = set()
        self._unused: list[str] = []
        # A connection runs one statement at a time, so threads take turns by whole runs.
        self.lock = threading.RLock()
        self.on_progress: Callable[[str], None] | None = None

    def run(self) -> Run:
        return Run(self)

    def render(self, template: str, /, **parameters: Any) -> str:
        return render(template, self.overrides, **parameters)

    def drop(self, names: Iterable[str]) -> None:
        """Drop these working tables, and any that nothing refers to any more."""
        doomed = list(names)
        while self._unused:
            doomed.append(self._unused.pop())
        if doomed:
            self._drop(doomed)
            self._kept.difference_update(doomed)

    def drop_when_unused(self, table: Table) -> None:
        self._kept.add(table.sql)
        # Only queued: a finalizer can fire in the middle of another statement.
        weakref.finalize(table, self._unused.append, table.sql)

    def holds(self, table: Table) -> bool:
        """Whether a working table is still there."""
        return True

    def in_order(self, table: Table) -> str:
        """A SELECT of a working table's rows in their stored order."""
        return render("engine/tables.in_order", table=table, preserved=self.preserves_order)

    def can(self, ability: Ability) -> bool:
        return ability not in self.lacks

    def need(self, ability: Ability) -> None:
        if not self.can(ability):
            raise InputError(self.lacks[ability])

    @property
    def own_sql(self) -> OwnSql | None:
        return None

    def quoted(self, name: str) -> str:
        """A column's name, as the users' own SQL writes it."""
        return identifier(name)

    @property
    def preserves_order(self) -> bool:
        """Whether a plain scan of a working table gives its rows in their stored order."""
        return True

    @property
    def saves_in_order(self) -> bool:
        """Whether a saved table's `rowid` follows the order in which its rows were written."""
        return True

    @property
    def parts(self) -> int:
        """How many parts of a union it takes to fill the cores."""
        return 1

    @property
    def in_transaction(self) -> bool:
        return False

    def is_an_instant(self, sql_type: str) -> bool:
        """Whether the day and hour of such a value depend on the time zone."""
        return sql_type == "TIMESTAMP WITH TIME ZONE"

    def native(self, select: str) -> str:
        """A SELECT that reads no working table, for the database's own clients."""
        return select

    def tuned(self, name: str, value: object) -> AbstractContextManager[None]:
        """Change a setting of DuckDB's for this block, unless its settings are locked."""
        return nullcontext()

    def limiting_spill(self, rows: int) -> AbstractContextManager[None]:
        """A block that is stopped if it needs far more temporary disk than so many rows take."""
        return nullcontext()

    def transaction(self) -> AbstractContextManager[None]:
        return nullcontext()

    @abstractmethod
    def running(self) -> AbstractContextManager[None]:
        """The span of one run, in which Ctrl-C stops the statement under way."""

    @abstractmethod
    def store(self, name: str, select: str, trace: Trace = None) -> int:
        """Make a working table of a SELECT's rows, in their order. Returns their number."""

    @abstractmethod
    def fetch(self, statement: str, trace: Trace = None) -> tuple[tuple[str, ...], list[Any]]:
        """The column names and the rows."""

    @abstractmethod
    def df(self, select: str, trace: Trace = None) -> "pandas.DataFrame": ...

    @abstractmethod
    def columns(self, select: str) -> dict[str, str]:
        """The column names, with their types as DuckDB spells them."""

    @abstractmethod
    def relation(self, table: Table) -> Any:
        """The rows as the database's own lazy table, which may outlive whatever holds `table`."""

    @abstractmethod
    def spread(self, table: Table, work: int) -> Table:
        """A working table, read so that a step that makes `work` rows of it fills every core."""

    @abstractmethod
    def use_time_zone(self, zone: str | None) -> str:
        """Read instants in this zone until the run ends; by default the session's. Returns it."""

    @abstractmethod
    def memory(self) -> int:
        """The memory limit, in bytes."""

    @abstractmethod
    def blame(self, cause: str) -> AbstractContextManager[None]:
        """Report a statement's failure as the user's to mend: for their SQL, files and values."""

    @abstractmethod
    def registered(self, frame: object, name: str) -> AbstractContextManager[str]:
        """A block in which statements can read a data frame by this name."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _drop(self, names: list[str]) -> None: ...
