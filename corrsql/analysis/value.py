"""The revenue or margin of a rule's items, in the baskets that hold them all."""

from typing import Any

from corrsql.counting.rules import GivenRules
from corrsql.engine import Table
from corrsql.transactions.frequencies import Transactions


def worths(transactions: Transactions, by_basket: Any = False) -> Table:
    """What each item is worth."""
    steps, source = transactions.steps, transactions.source
    with steps.blame(source.failure):
        return steps.table(
            "analysis/value.worths",
            lines=transactions.lines,
            shape=source.shape,
            factors=source.factors,
            by_basket=by_basket,
        )


def numbers_checked(transactions: Transactions, table: Table) -> Table:
    """The same table, unless some line's value is no number."""
    steps, source = transactions.steps, transactions.source
    with steps.blame(f"value must be numbers, and {steps.peek(lambda _: source.value)} is not"):
        fault = {"lines": transactions.lines, "factors": source.factors, "names": source.value}
        return steps.named(steps.require(table, "analysis/value.fault", **fault))


def values(given: GivenRules) -> Table:
    """rule, value, rhs_value. A rule that no basket holds has no row."""
    steps = given.steps
    steps.progress("Adding up the values")
    nodes, covers, _ = given.support("items")
    return steps.table(
        "analysis/value.values",
        rules=given.rules,
        nodes=nodes,
        covers=covers,
        lines=given.lines,
        factors=given.transactions.source.factors,
    )
