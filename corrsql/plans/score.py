"""Scores given rules on other baskets: a hold-out, or next month."""

from corrsql.counting.customers import with_customers_of
from corrsql.counting.rules import GivenRules, placed_rows
from corrsql.engine import Output, Run
from corrsql.measures import Scoring
from corrsql.measures.significance import Significance
from corrsql.mining.rules import Sides
from corrsql.notes import Label
from corrsql.parameters import MIN_EFFECT
from corrsql.plans.finishing import RankedRows, checked, result, valued
from corrsql.plans.signals import with_signals, within_strata
from corrsql.recipe import Role, with_role
from corrsql.transactions.frequencies import Transactions


def plan(run: Run, transactions: Transactions, rules: Output) -> Output:
    """The same rules in the same order, with the counts and measures of these baskets."""
    run.progress("Counting the rules")
    scoring, rows = (
        Scoring.of_result(run, rules).checked(run),
        placed_rows(run, rules, transactions),
    )
    given = GivenRules(transactions, rows, rules.kind)
    counted = given.recounted(rows)
    # The rules may have been found in these very baskets, so the correction is that of a search.
    recipe, test = (
        rules.record.recipe,
        Significance(transactions, rules.kind, negative=scoring.negative),
    )
    sides = Sides.known_of(transactions, recipe.get("lhs"), recipe.get("rhs"))
    exclusive = sides.exclusive_columns() if rules.kind == "pairs" else None
    every_item = sides.of_items(transactions.frequencies, exclusive)
    counted = test.with_levels(
        counted, every_item, max_rhs=recipe.get("max_rhs"), exclusive=exclusive
    )
    if transactions.source.customer:
        counted = with_customers_of(given, counted, scoring.negative)
    if rules.kind == "pairs":
        scoring = within_strata(scoring, transactions.source)
        counted = with_signals(sides, scoring, counted, None)
    scored = scoring.score(run, run.table("analysis/rescoring.in_order", rows=counted))
    run.report(scored=True, cc=scoring.cc, **with_role(recipe, Role.DEFINES))
    if scoring.sort == rules.sort:
        run.report(sorted_by=recipe.get("sorted_by"), ascending=recipe.get("ascending"))
    run.note("scored", source=Label(rules.record.source))
    run.tell(given.notes)
    if unplaced := rules.table.rows - given.rules.rows:
        run.note("groups_absent", rules=unplaced)
    draft = RankedRows(rules.kind, transactions, scoring, scored, None)
    output = result(valued(checked(draft, test, recipe.get("min_effect", MIN_EFFECT))))
    test.tell_what_beat_chance(output.table)
    return output
