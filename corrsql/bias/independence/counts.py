"""Materialised contingency tables, and the entropies and test tables drawn from them."""

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate
from operator import attrgetter, mul
from typing import NamedTuple

from corrsql.bias.variables import Variable
from corrsql.engine import Run, Table

# The most SELECTs in one statement.
BATCH = 64
_MOST_STRATA = 2**62
# A smaller table is kept only if it has at most this share of the rows that it was made from.
_WORTHWHILE_SHARE = 0.7

Variables = frozenset[Variable]


class Question(NamedTuple):
    """Is x independent of y, given these?"""

    x: Variable
    y: Variable
    given: Variables = frozenset()


class Entropy(NamedTuple):
    nats: float
    cells: int


class UnseenValueError(Exception):
    """A row holds a value that its variable does not list."""


class Counts:
    def __init__(self, run: Run, rows: Table, variables: Sequence[Variable]) -> None:
        self.run = run
        coded = run.table("bias/independence/contingency.encode", rows=rows, variables=variables)
        totals = run.row("bias/independence/contingency.totals", counts=coded, variables=variables)
        if totals.uncoded:
            raise UnseenValueError
        self.n: float = totals.n
        self._tables = {frozenset(variables): coded}
        self._tried = set(self._tables)
        self._entropies: dict[Variables, Entropy] = {frozenset(): Entropy(0.0, 1)}

    def materialise(self, variables: Iterable[Variable]) -> None:
        """Prepare for many questions about these variables alone."""
        wanted = frozenset(variables)
        if wanted not in self._tried:
            self._tried.add(wanted)
            larger = self._smallest(wanted)
            table = self.run.table(
                "bias/independence/contingency.marginal", counts=larger, variables=_in_order(wanted)
            )
            if table.rows <= _WORTHWHILE_SHARE * larger.rows:
                self._tables[wanted] = table
            else:
                self.run.drop(table)

    def entropies(self, sets: Iterable[Iterable[Variable]]) -> list[Entropy]:
        """The joint entropy of each set. Each is computed once."""
        wanted = [frozenset(variables) for variables in sets]
        missing = [each for each in dict.fromkeys(wanted) if each not in self._entropies]
        for start in range(0, len(missing), BATCH):
            batch = missing[start : start + BATCH]
            sources = [(self._smallest(each), _in_order(each)) for each in batch]
            for row in self.run.rows("bias/independence/contingency.entropies", sets=sources):
                self._entropies[batch[row.position]] = Entropy(row.nats, row.cells)
        return [self._entropies[each] for each in wanted]

    def cells(self, questions: Sequence[Question]) -> Table:
        """The questions' tables (test, stratum, x, y, n), numbered by their position."""
        tests = []
        for x, y, given in questions:
            ordered = _in_order(given)
            levels = [variable.levels for variable in ordered]
            strides = [1, *accumulate(levels, mul)] if math.prod(levels) < _MOST_STRATA else None
            tests.append((self._smallest(given | {x, y}), x, y, ordered, strides))
        return self.run.table("bias/independence/contingency.cells", tests=tests)

    def _smallest(self, variables: Variables) -> Table:
        holders = (table for held, table in self._tables.items() if variables <= held)
        return min(holders, key=attrgetter("rows"))


def _in_order(variables: Variables) -> list[Variable]:
    return sorted(variables, key=attrgetter("key"))
