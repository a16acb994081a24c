"""One job's steps: runs templates, traces their SQL and drops their working tables."""

import time
from collections import namedtuple
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from secrets import token_hex
from types import TracebackType
from typing import TYPE_CHECKING, Any, Protocol, Self

if TYPE_CHECKING:
    import pandas

    from corrsql.engine.base import Engine


_USUAL_WORK_A_ROW = 50


@dataclass(frozen=True, eq=False)
class Table:
    """Anything that can stand after FROM. A template writes it as `{{ table }}`."""

    sql: str
    # Known for working tables; -1 for subqueries and users' tables.
    rows: int = -1

    def __str__(self) -> str:
        return self.sql

    @classmethod
    def of(cls, select: str) -> Self:
        return cls(f"(\n{select}\n)")


class Steps(Protocol):
    """What a `Run`, which executes steps, shares with the recorder of a macro's query."""

    def table(self, template: str, /, **parameters: Any) -> Table: ...

    def view(self, template: str, /, **parameters: Any) -> Table: ...


@cache
def _row_type(names: tuple[str, ...]) -> Any:
    return namedtuple("Row", names, rename=True)


class Run:
    """Use as `with engine.run() as run`. Its tables go when it ends, unless they are kept."""

    def __init__(self, engine: "Engine") -> None:
        self.engine = engine
        self.statements: list[str] = []
        self._started = time.perf_counter()
        self._working: set[str] = set()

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

    def table(self, template: str, /, **parameters: Any) -> Table:
        """Store a SELECT's rows, in their order, in a working table."""
        name = self._new_name(template)
        select = self.engine.render(template, **parameters)
        return Table(name, self.engine.store(name, select, self.statements))

    def view(self, template: str, /, **parameters: Any) -> Table:
        """A SELECT as a subquery: nothing runs until a step reads it."""
        return Table.of(self.engine.render(template, **parameters))

    def spread(self, table: Table, work: int | None = None) -> Table:
        """A working table, read so that a step that makes `work` rows of it fills every core."""
        return self.engine.spread(table, table.rows * _USUAL_WORK_A_ROW if work is None else work)

    def load(self, frame: object) -> Table:
        """Copy a pandas, Polars or Arrow table into a working table."""
        with self.engine.registered(frame, f"corrsql_frame_{token_hex(6)}") as name:
            return self.table("engine/rows", table=name)

    def rows(self, template: str, /, **parameters: Any) -> list[Any]:
        """Run a statement and fetch its few rows, as named tuples."""
        names, rows = self.engine.fetch(self.engine.render(template, **parameters), self.statements)
        return list(map(_row_type(names)._make, rows))

    def row(self, template: str, /, **parameters: Any) -> Any:
        """The first row, or None."""
        return next(iter(self.rows(template, **parameters)), None)

    def df(self, template: str, /, **parameters: Any) -> "pandas.DataFrame":
        return self.engine.df(self.engine.render(template, **parameters), self.statements)

    def execute(self, template: str, /, **parameters: Any) -> None:
        self.engine.fetch(self.engine.render(template, **parameters), self.statements)

    def columns(self, table: Table) -> dict[str, str]:
        """The column names, in order, with their SQL types."""
        return self.engine.columns(self.engine.render("engine/rows", table=table))

    def drop(self, *tables: Table) -> None:
        """Free working tables before the run ends."""
        names = self._working & {table.sql for table in tables}
        self.engine.drop(names)
        self._working -= names

    def keep(self, *tables: Table) -> None:
        """Let working tables outlive the run, for as long as their `Table` objects do."""
        for table in tables:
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

    def _new_name(self, template: str) -> str:
        name = f"corrsql_{template.rpartition('/')[2].replace('.', '_')}_{token_hex(6)}"
        self._working.add(name)
        return name
