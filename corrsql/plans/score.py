"""Scores given rules on other baskets: a hold-out, or next month."""

from corrsql.counting.customers import with_customers_of
from corrsql.counting.rules import GivenRules, placed_rows
from corrsql.engine import Output, Run
from corrsql.measures import Scoring
from corrsql.measures.significance import Significance
from corrsql.mining.rules import Sides
from corrsql.notes import Label
from corrsql.parameters import MIN_EFFECT
from corrsql.plans.finishing import Ending, finish
from corrsql.plans.signals import with_signals, within_strata
from corrsql.transactions.frequencies import Transactions

# The parameters that say what the rules are, and so hold for them on any baskets.
_INHERITED = ("measure", "direction", "lhs", "rhs", "max_rhs", "per_item", "taxonomy", "level")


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
    counted = run.table(
        "analysis/rescoring.tables", rows=rows, of_pairs=rules.kind == "pairs", **known
    )
    # The rules may have been found in these very baskets, so the correction is that of a search.
    told, test = (
        rules.record.parameters,
        Significance(transactions, rules.kind, negative=scoring.negative),
    )
    sides = Sides.known_of(transactions, told.get("lhs"), told.get("rhs"))
    exclusive = sides.exclusive_columns() if rules.kind == "pairs" else None
    every_item = sides.of_items(transactions.frequencies, exclusive)
    counted = test.with_levels(
        counted, every_item, max_rhs=told.get("max_rhs"), exclusive=exclusive
    )
    if transactions.source.customer:
        counted = with_customers_of(given, counted, scoring.negative)
    if rules.kind == "pairs":
        scoring = within_strata(scoring, transactions.source)
        counted = with_signals(sides, scoring, counted, None)
    scored = scoring.score(run, run.table("analysis/rescoring.in_order", rows=counted))
    inherited = [*_INHERITED, *("sorted_by", "ascending") * (scoring.sort == rules.sort)]
    run.report(scored=True, cc=scoring.cc)
    run.report(**{name: rules.record.parameters.get(name) for name in inherited})
    run.note("scored", source=Label(rules.record.source))
    run.tell(given.notes)
    if unplaced := rules.table.rows - given.rules.rows:
        run.note("groups_absent", rules=unplaced)
    return finish(
        Ending(rules.kind, transactions, scoring, test, told.get("min_effect", MIN_EFFECT)),
        scored,
        None,
    )
