"""Refuses a search that would explode, before it fills the memory or the disk."""

from dataclasses import dataclass
from typing import Any

from corrsql.engine import Steps, Table
from corrsql.engine.symbols import Symbol
from corrsql.errors import LimitError


@dataclass(frozen=True)
class Limit:
    steps: Steps
    max_itemsets: Any
    # What the verb offers to narrow a search that is too large.
    remedies: str

    def check(
        self, rows: Table, amount: Any, what: str, *, most: Any = None, level: Any = None
    ) -> Table:
        """The rows, unless they would make more of `what` than the `most`, or the limit."""
        most = self.max_itemsets if most is None else most
        if not (isinstance(amount, Symbol) or amount > most):
            return rows
        return self.steps.require(
            rows,
            "mining/limits.fault",
            LimitError,
            amount=amount,
            most=most,
            limit=self.max_itemsets,
            what=what,
            remedies=self.remedies,
            level=level,
        )
