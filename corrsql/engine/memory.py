"""What one question leaves behind for the next, while the source cannot change."""

from collections.abc import Callable, Hashable
from typing import Any

from corrsql.engine.run import Run
from corrsql.engine.steps import Steps, Table

_MOST_SHELVES = 2


class Shelf:
    """One value for each name, with the working tables that it reads."""

    def __init__(self) -> None:
        self._held: dict[str, tuple[Any, tuple[Table, ...]]] = {}

    def get(self, name: str) -> Any:
        return self._held.get(name, (None,))[0]

    def put(self, run: Steps, name: str, value: Any, *tables: Table) -> None:
        assert isinstance(run, Run)
        # A rollback would take the tables away.
        if not run.engine.in_transaction:
            run.keep(*tables)
            self._held[name] = value, tables

    def clear(self) -> None:
        self._held.clear()


class Memory:
    """A shelf for each of the latest ways of grouping."""

    def __init__(self) -> None:
        self._shelves: dict[Hashable, Shelf] = {}

    def shelf(self, key: Hashable) -> Shelf:
        shelf = self._shelves[key] = self._shelves.pop(key, Shelf())
        if len(self._shelves) > _MOST_SHELVES:
            self._shelves.pop(next(iter(self._shelves))).clear()
        return shelf

    def clear(self) -> None:
        while self._shelves:
            self._shelves.popitem()[1].clear()


def remembered(steps: Steps, shelf: Shelf | None, name: str, make: Callable[[], Table]) -> Table:
    """The rows that `make` gives, which with a shelf are made only once."""
    if shelf is None:
        return make()
    if (table := shelf.get(name)) is None:
        table = steps.stored(make())
        shelf.put(steps, name, table, table)
    return table  # type: ignore[no-any-return]
