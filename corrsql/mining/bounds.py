"""The merit that a search's answer is sure to reach, and the least count that follows from it."""

from typing import Any

from corrsql.engine import Table
from corrsql.engine.symbols import both, either, is_given, pick
from corrsql.measures.ranking import Ranking
from corrsql.transactions.frequencies import Transactions


class Floors:
    def __init__(self, transactions: Transactions, ranking: Ranking) -> None:
        self._steps, self._groups, self._ranking = transactions.steps, transactions.groups, ranking
        # Whether the floors can rule anything out yet.
        self.known = both(ranking.prunes, is_given(ranking.threshold))
        floor = pick(is_given(ranking.threshold), ranking.least_merit, "NULL")
        # grp, n, floor.
        self.table = self._steps.named(
            self._steps.view("mining/bounds.first_floors", groups=self._groups, floor=floor)
        )

    def raise_to(self, rated: Table, when: Any = True) -> None:
        """To the last place among these distinct rows, in the calls that made them."""
        self.table = self._steps.branch(
            when,
            lambda: self._steps.table(
                "mining/bounds.raised_floors", floors=self.table, rated=rated, top=self._ranking.top
            ),
            self.table,
        )
        self.known = either(self.known, when)

    def least_counts(self, length: Any, when: Any = True) -> Table:
        """The groups, each with the count below which no set of `length` reaches its floor."""
        steps, groups = self._steps, self._groups

        def raised() -> Table:
            ideals = self._ranking.rate(self.ideals(length))
            return steps.table(
                "mining/bounds.least_counts", groups=groups, floors=self.table, ideals=ideals
            )

        result: Table = steps.branch(both(self.known, when), raised, groups)
        return result

    def ideals(self, length: Any) -> Table:
        return self._steps.view("mining/bounds.ideals", groups=self._groups, length=length)

    def reached_by(self, rated: Table, columns: str, *, exactly: bool = False) -> Table:
        return self._steps.table(
            "mining/bounds.reaching",
            rated=rated,
            floors=self.table,
            columns=columns,
            exactly=exactly,
        )
