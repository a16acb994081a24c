"""The revenue or margin of a rule's items, in the baskets that hold them all."""

from corrsql.analysis.enriched import EnrichedSource
from corrsql.analysis.holding import Holding
from corrsql.engine import Table


def values(holding: Holding, source: EnrichedSource) -> Table:
    """rule, value. A rule that no basket holds has no row."""
    run, held = holding.run, holding.of_sides("items")
    wanted = run.table("analysis/whole_rules", rules=holding.rules, nodes=held.nodes)
    with run.engine.blame(f"value must be numbers, and {' * '.join(source.value_columns)} is not"):
        return run.table(
            "analysis/value",
            rules=holding.rules,
            wanted=wanted,
            holders=holding.holders(held, wanted),
            lines=holding.lines,
            factors=list(source.factors),
        )
