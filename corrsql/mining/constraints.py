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
            known = {
                "names": names,
                "is_list": of_lists,
                "categories": categories,
                "of_all": of_all,
            }
            with steps.blame(source.failure):
                return steps.branch(
                    categories, lambda: steps.table("mining/constraints.of_sides", **known)
                )

        self._steps = steps
        self._asked = {"min_len": min_len, "min_lift": min_lift}
        self._asked |= {
            "across": of_sides(source.across, False),
            "within": of_sides(source.within, True),
        }

    def keep(self, rules: Table) -> Table:
        steps, asked = self._steps, either(*map(is_given, self._asked.values()))
        kept: Table = steps.branch(
            asked,
            lambda: steps.named(steps.view("mining/constraints.kept", rules=rules, **self._asked)),
            rules,
        )
        return kept
