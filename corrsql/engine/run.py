"""One job's steps: runs templates, logs and traces their SQL, and drops their working tables."""

import logging
import time
from collections import namedtuple
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache
from secrets import token_hex
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self, TypeVar

from corrsql.engine.output import Record
from corrsql.engine.steps import Steps, Table
from corrsql.errors import Error, InputError
from corrsql.notes import Note
from corrsql.parameters import MAX_ITEMSETS
from corrsql.passwords import mask_in, without_passwords

if TYPE_CHECKING:
    import pandas

    from corrsql.engine.base import Engine

log = logging.getLogger("corrsql.sql")
_USUAL_WORK_A_ROW = 50
_T = TypeVar("_T")


@cache
def _row_type(names: tuple[str, ...]) -> Any:
    return namedtuple("Row", names, rename=True)


class Run(Steps):
    """Use as `with engine.run() as run`. Its tables go when it ends, unless they are kept."""

    def __init__(self, engine: "Engine") -> None:
        self.engine = engine
        self.statements: list[str] = []
        self.record = Record()
        self._started = time.perf_counter()
        self._working: set[str] = set()
        # How many rows the job may find, beside those that it reads.
        self.most_rows = MAX_ITEMSETS

    def __enter__(self) -> Self:
        with ExitStack() as cleanup:
            cleanup.enter_context(self.engine.lock)
            cleanup.callback(lambda: self.engine.drop(self._working))
            # Left first, so that the interrupt cannot land on the dropping of tables.
            cleanup.enter_context(self.engine.running())
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self._cleanup.__exit__(kind, error, traceback)

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._started

    @property
    def keeps_order(self) -> bool:
        return self.engine.preserves_order

    def view(self, step: str, /, **parameters: Any) -> Table:
        return Table.of(self.engine.render(step, **parameters))

    def table(self, step: str, /, **parameters: Any) -> Table:
        name = f"corrsql_{step.replace('.', '/').rpartition('/')[2]}_{token_hex(6)}"
        self._working.add(name)
        with self._statement(step, parameters) as select:
            return Table(name, self.engine.store(name, select, self.statements))

    def stored(self, rows: Table) -> Table:
        return rows if rows.rows >= 0 else super().stored(rows)

    def with_row_ids(self, rows: Table) -> Table:
        """A working table with these rows, in their order, if they are only a view of one."""
        return self.table("engine/tables.in_order", table=rows) if rows.parts else rows

    def scalar(self, step: str, /, **parameters: Any) -> Any:
        return self.row(step, **parameters)[0]

    def count(self, rows: Table) -> int:
        return rows.rows if rows.rows >= 0 else int(super().count(rows))

    def branch(self, condition: Any, yes: Callable[[], Any], no: Any = None) -> Any:
        return yes() if condition else no

    def refuse(self, condition: Any, message: str) -> None:
        if condition:
            raise InputError(message)

    def require(
        self, rows: Table, step: str, error: type[Error] = InputError, /, **parameters: Any
    ) -> Table:
        if found := self.row(step, **parameters):
            raise error(found.fault)
        return rows

    def fixpoint(
        self, first: Table, following: Callable[[Table, int], Table], *, at_once: bool = False
    ) -> Table:
        if at_once:
            level = Table("corrsql_level")
            step = following(level, 0)
            return self.view("engine/recursion", level=level, first=first, following=step)
        levels = [first]
        while len(levels) == 1 or levels[-1].rows:
            made = sum(level.rows for level in levels[1:])
            levels.append(self.stored(following(levels[-1], made)))
        return self.union(*levels[:-1])

    def strategy(self, adaptive: Callable[["Run"], _T], fixed: Callable[[], _T]) -> _T:
        return adaptive(self)

    def tell(self, account: Callable[["Run"], Iterable[Note] | None]) -> None:
        self.add_notes(account(self) or ())

    def note(self, kind: str, /, **facts: Any) -> None:
        self.add_notes([Note(kind, **facts)])

    def add_notes(self, notes: Iterable[Note]) -> None:
        self.record.add_notes(notes)

    def report(self, **parameters: Any) -> None:
        recipe = self.record.recipe | parameters
        self.record.recipe = {
            name: value for name, value in recipe.items() if value not in (None, [])
        }

    def limit_spill(self, lines: int) -> None:
        """From here on, refuse the job if its working tables dwarf a source of so many lines."""
        self._cleanup.enter_context(self.engine.limiting_spill(lines + self.most_rows))

    def spread(self, table: Table, work: int | None = None) -> Table:
        if table.rows < 0:
            return table
        return self.engine.spread(table, table.rows * _USUAL_WORK_A_ROW if work is None else work)

    def blame(self, cause: str) -> AbstractContextManager[None]:
        return self.engine.blame(cause)

    def load(self, frame: object) -> Table:
        """Copy a pandas, Polars or Arrow table into a working table."""
        with self.engine.registered(frame, f"corrsql_frame_{token_hex(6)}") as name:
            return self.table("engine/rows", table=name)

    def rows(self, step: str, /, **parameters: Any) -> list[Any]:
        """Run a statement and fetch its few rows, as named tuples."""
        with self._statement(step, parameters) as statement:
            names, rows = self.engine.fetch(statement, self.statements)
        return list(map(_row_type(names)._make, rows))

    def row(self, step: str, /, **parameters: Any) -> Any:
        """The first row, or None."""
        return next(iter(self.rows(step, **parameters)), None)

    def df(self, step: str, /, **parameters: Any) -> "pandas.DataFrame":
        with self._statement(step, parameters) as select:
            return self.engine.df(select, self.statements)

    def execute(self, step: str, /, **parameters: Any) -> None:
        self.rows(step, **parameters)

    def columns(self, table: Table) -> dict[str, str]:
        """The column names, in order, with their SQL types."""
        return self.engine.columns(self.engine.render("engine/rows", table=table))

    def drop(self, *tables: Table) -> None:
        names = self._working & {table.sql for table in tables}
        self.engine.drop(names)
        self._working -= names

    def keep(self, *tables: Table) -> None:
        """Let working tables outlive the run, for as long as their `Table` objects do."""
        for table in (part for each in tables for part in each.parts or [each]):
            if table.sql in self._working:
                self.engine.drop_when_unused(table)
                self._working.remove(table.sql)

    def progress(self, message: str) -> None:
        if self.engine.on_progress:
            self.engine.on_progress(message)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the statements inside take effect, or none. Joins a caller's open transaction."""
        with self.engine.transaction():
            yield

    @contextmanager
    def _statement(self, step: str, parameters: dict[str, Any]) -> Iterator[str]:
        text, started = self.engine.render(step, **parameters), time.perf_counter()
        traced = len(self.statements)
        try:
            yield text
        except Exception as error:
            if not isinstance(error, Error):
                mask_in(error)
                error.add_note(f"This was corrsql's step {step}.")
            raise
        finally:
            seconds = time.perf_counter() - started
            self.statements[traced:] = map(without_passwords, self.statements[traced:])
            if log.isEnabledFor(logging.DEBUG):
                facts = {"step": step, "seconds": seconds, "sql": without_passwords(text)}
                log.debug("%s took %.1f ms", step, 1000 * seconds, extra=facts)
