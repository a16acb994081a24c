"""What a plan may do. A `Run` executes the steps, and a `Recorder` writes them into a macro."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self, TypeVar

from corrsql.errors import Error, InputError
from corrsql.notes import Note

if TYPE_CHECKING:
    from corrsql.engine.run import Run

_T = TypeVar("_T")
# DuckDB 1.4 nests a union's parts, to a depth of at most 1,000.
_WIDEST_UNION = 200


@dataclass(frozen=True, eq=False)
class Table:
    """Anything that can stand after FROM. A template writes it as `{{ table }}`."""

    sql: str
    # Known for working tables; -1 for subqueries and users' tables.
    rows: int = -1
    # A view can stand for a working table. These are the ones that it reads, and the same view
    # with its rows sorted into their stored order.
    parts: tuple["Table", ...] = ()
    ordered: str | None = None

    def __str__(self) -> str:
        return self.sql

    @classmethod
    def of(cls, select: str) -> Self:
        return cls(f"(\n{select}\n)")


class Steps(ABC):
    """A step is named by its template. Any condition or parameter may be a `Symbol`."""

    @property
    def keeps_order(self) -> bool:
        """Whether a stored table's rows come back in the order in which they were made."""
        return False

    @abstractmethod
    def view(self, step: str, /, **parameters: Any) -> Table:
        """A SELECT as a subquery: nothing runs until another step reads it."""

    @abstractmethod
    def table(self, step: str, /, **parameters: Any) -> Table:
        """A SELECT whose rows are made once, and stored."""

    @abstractmethod
    def scalar(self, step: str, /, **parameters: Any) -> Any:
        """A SELECT of one value, for later steps to use."""

    @abstractmethod
    def branch(self, condition: Any, yes: Callable[[], Any], no: Any = None) -> Any:
        """`yes() if condition else no`."""

    @abstractmethod
    def refuse(self, condition: Any, message: str) -> None:
        """An error, if the arguments meet the condition."""

    @abstractmethod
    def require(
        self, rows: Table, step: str, error: type[Error] = InputError, /, **parameters: Any
    ) -> Table:
        """The rows, unless the step finds a `fault`, which is then the error's message."""

    @abstractmethod
    def fixpoint(
        self, first: Table, following: Callable[[Table, int], Table], *, at_once: bool = False
    ) -> Table:
        """The rows of `first`, and of each level that follows from the last, until one is empty.

        `following` also learns how many rows the levels after `first` have, where that is known.
        `at_once` promises that it makes only views, so that one statement can run every level.
        """

    @abstractmethod
    def strategy(self, adaptive: Callable[["Run"], _T], fixed: Callable[[], _T]) -> _T:
        """One result by two ways: a run may look at the data's size, and a macro cannot."""

    def peek(self, look: Callable[["Run"], _T]) -> _T | None:
        """What only a run can know, and only a choice of strategy may depend on."""
        return self.strategy(look, lambda: None)

    def count(self, rows: Table) -> Any:
        return self.scalar("engine/count", table=rows)

    def stored(self, rows: Table) -> Table:
        return self.table("engine/rows", table=rows)

    def named(self, view: Table, step: str = "view", *, stored: Any = False) -> Table:
        """A view that several steps may read. A macro holds its text, or `stored` rows, once."""
        return view

    def union(self, *tables: Table) -> Table:
        if len(tables) > _WIDEST_UNION:
            half = len(tables) // 2
            tables = self.union(*tables[:half]), self.union(*tables[half:])
        return self.view("engine/union", tables=tables)

    # The rest change no row, so a macro does without them.

    def tell(self, account: Callable[["Run"], Iterable[Note] | None]) -> None:
        """Add the notes that `account` gives to the record."""
        return

    def report(self, **parameters: Any) -> None:
        """Put the values in force in the recipe, in place of the arguments as they were given."""
        return

    def progress(self, message: str) -> None:
        return

    def drop(self, *tables: Table) -> None:
        """Free working tables before the run ends."""
        return

    def spread(self, table: Table, work: int | None = None) -> Table:
        """A working table, read so that a step that makes `work` rows of it fills every core."""
        return table

    def blame(self, cause: str) -> AbstractContextManager[None]:
        """A block whose failure is the user's to mend: it runs their SQL, or reads their values."""
        return nullcontext()
