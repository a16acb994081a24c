"""What a user may ask of a rule or a pair besides its support: a length, a lift, categories."""

from typing import Any

from corrsql.engine import Steps, Table
from corrsql.engine.symbols import both, either, is_given
from corrsql.transactions.frequencies import Transactions


def check_lengths(steps: Steps, min_len: Any, max_len: Any) -> None:
    steps.refuse(
        steps.branch(both(min_len, max_len), lambda: min_len > max_len),
        f"min_len is {min_len}, but max_len is only {max_len}. Raise max_len.",
    )


class Constraints:
    def __init__(
        self,
        transactions: Transactions,
        names: Table,
        *,
        of_lists: bool,
        min_len: Any = None,
        min_lift: Any = None,
    ) -> None:
        """`names` has the name, or the list of names, of each `member` that a side can be."""
        steps, source = transactions.steps, transactions.source

        def of_sides(categories: Table | None, of_all: bool) -> Any:
            with steps.blame(source.failure):
                return steps.branch(
                    categories,
                    lambda: steps.table(
                        "mining/constraints.of_sides",
                        names=names,
                        is_list=of_lists,
                        categories=categories,
                        of_all=of_all,
                    ),
                )

        self._steps, self._min_len, self._min_lift = steps, min_len, min_lift
        self._across, self._within = of_sides(source.across, False), of_sides(source.within, True)

    def keep(self, rules: Table) -> Table:
        steps, limits = self._steps, (self._min_len, self._min_lift, self._across, self._within)
        asked = either(*map(is_given, limits))
        kept: Table = steps.branch(
            asked,
            lambda: steps.named(
                steps.view(
                    "mining/constraints.kept",
                    rules=rules,
                    min_len=self._min_len,
                    min_lift=self._min_lift,
                    across=self._across,
                    within=self._within,
                )
            ),
            rules,
        )
        return kept
