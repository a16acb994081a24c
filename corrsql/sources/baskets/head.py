"""A table's first rows as text, and how their columns vary with each other."""

import re
from collections.abc import Callable
from itertools import groupby

from corrsql.columns.names import names_a_basket, names_a_customer, names_an_id
from corrsql.engine import Run
from corrsql.sources.files.structure import is_figure, is_unnamed
from corrsql.sources.source import Source

ROWS = 2_000
_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+.*")
_DATE_OR_FRACTION = re.compile(rf"{_DATE.pattern}|\d+:\d\d.*|-?\d*[.,]\d*[1-9]\d*")

Columns = tuple[str, ...]


class Head:
    def __init__(self, run: Run, source: Source, given: list[str], others: list[str]) -> None:
        names = [*given, *others]
        self.source = source.loaded(run, names, ROWS)
        with run.engine.blame(f"Cannot read {source.label}"):
            rows = run.rows(
                "sources/layouts.texts", source=self.source.table, names=names, limit=ROWS
            )
        self.cells = {name: [row[at] for row in rows] for at, name in enumerate(names)}
        self.size = len(rows)
        self.others = others
        self.plain = [n for n in others if not self._mostly(_DATE_OR_FRACTION.fullmatch, n)]
        self.words = [name for name in others if not self._mostly(is_figure, name)]

    def groups_rows(self, name: str) -> bool:
        different = self.different(name)
        is_in_runs = self.runs(name) <= 1.1 * different
        is_key = (is_id(name) or is_in_runs) and not self.has_gaps(name)
        return is_key and 1 < different <= 0.85 * self.size <= 100 * different

    def has_gaps(self, name: str) -> bool:
        return 4 * self.cells[name].count(None) > self.size

    def visit(self, key: str) -> Columns:
        """The id; and with it the date, if it comes back on other days, as a customer does."""
        dates = [
            n for n in self.others if self._mostly(_DATE.fullmatch, n) and not self.has_gaps(n)
        ]
        if not dates or names_a_basket(key):
            return (key,)
        days = {(one, when.split(" ")[0]) for one, when in self.rows(key, dates[0]) if when}
        visits = self.different(key, dates[0])
        # The first rows of a large table, in no order, may show no two of one visit.
        is_visit = visits <= 0.85 * self.size or (len(days) == visits and self.size == ROWS)
        return (key, dates[0]) if is_visit and len(days) > 1.1 * self.different(key) else (key,)

    def variety(self, key: Columns, *item: str) -> float:
        """Of the rows that follow their basket's first, the share that bring another item."""
        baskets = self.different(*key)
        return (self.different(*key, *item) - baskets) / max(self.size - baskets, 1)

    def rows(self, *names: str) -> list[tuple[str | None, ...]]:
        return list(zip(*(self.cells[name] for name in names), strict=True))

    def different(self, *names: str) -> int:
        return len(set(self.rows(*names)))

    def runs(self, name: str) -> int:
        return sum(1 for _ in groupby(self.cells[name]))

    def _mostly(self, test: Callable[[str], object], name: str) -> bool:
        present = list(filter(None, self.cells[name]))
        return 2 * sum(map(bool, map(test, present))) >= len(present)


def is_id(name: str) -> bool:
    return names_a_customer(name) or (names_an_id(name) and not is_unnamed(name))
