"""The revenue or margin of a rule's items, in the baskets that hold them all."""

from typing import Any

from corrsql.counting.rules import GivenRules
from corrsql.engine import Table
from corrsql.transactions.frequencies import Transactions


def worths(transactions: Transactions, by_basket: Any = False) -> Table:
    """What each item is worth. It refuses a value that is no number."""
    steps, source, lines = transactions.steps, transactions.source, transactions.lines
    with steps.blame(f"value must be numbers, and {steps.peek(lambda _: source.value)} is not"):
        found = steps.table(
            "analysis/value.worths",
            lines=lines,
            shape=source.shape,
            factors=source.factors,
            by_basket=by_basket,
        )
        fault = "analysis/value.fault"
        return steps.named(steps.require(found, fault, worths=found, names=source.value))


def values(given: GivenRules, known: Table) -> Table:
    """rule, value, rhs_value, given the items' `worths`. A rule that no basket holds has no row."""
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
        worths=known,
    )
