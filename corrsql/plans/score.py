"""Scores given rules on other baskets: a hold-out, or next month."""

from corrsql.counting.rules import GivenRules, placed_rows
from corrsql.engine import Output, Run
from corrsql.measures import Scoring
from corrsql.plans.finishing import finish
from corrsql.transactions.frequencies import Transactions

# The parameters that say what the rules are, and so hold for them on any baskets.
_INHERITED = ("measure", "direction", "lhs", "rhs", "per_item", "taxonomy", "level")


def plan(run: Run, transactions: Transactions, rules: Output) -> Output:
    """The same rules in the same order, with the counts and measures of these baskets."""
    run.progress("Counting the rules")
    scoring, rows = (
        Scoring.of_result(run, rules).checked(run),
        placed_rows(run, rules, transactions),
    )
    given = GivenRules(transactions, rows, rules.kind)
    nodes, counts = given.tables()
    known = {"groups": transactions.groups, "nodes": nodes, "counts": counts}
    scored = scoring.score(run, run.table("analysis/rescoring", rows=rows, **known))
    inherited = [*_INHERITED, *("sorted_by", "ascending") * (scoring.sort == rules.sort)]
    run.report(scored=True, cc=scoring.cc)
    run.report(**{name: rules.summary.parameters.get(name) for name in inherited})
    notes = [
        f"These are the rules found in {rules.summary.source}, in their order.",
        *given.notes(run),
    ]
    if unplaced := rules.table.rows - given.rules.rows:
        notes.append(f"{unplaced:,} of them are of groups that have no baskets here.")
    run.summary.notes += notes
    return finish(rules.kind, transactions, scored, scoring, None)
