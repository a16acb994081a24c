"""The revenue or margin of a rule's items, in the baskets that hold them all."""

from corrsql.counting.rules import GivenRules
from corrsql.engine import Table


def values(given: GivenRules) -> Table:
    """rule, value. A rule that no basket holds has no row."""
    steps, factors = given.steps, given.transactions.source.factors
    steps.progress("Adding up the values")
    product = " * ".join(factors.values())
    with steps.blame(f"value must be numbers, and {product} is not"):
        rules = steps.require(
            given.rules,
            "analysis/value.fault",
            lines=given.transactions.lines,
            factors=list(factors),
            names=product,
        )
        nodes, covers, _ = given.support("items")
        return steps.table(
            "analysis/value.values",
            rules=rules,
            nodes=nodes,
            covers=covers,
            lines=given.lines,
            factors=list(factors),
        )
