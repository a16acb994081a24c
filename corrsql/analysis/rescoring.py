"""Scores given rules on other baskets: a hold-out, or next month."""

from corrsql.analysis.holding import Holding, numbered_rows
from corrsql.engine import Output, Run
from corrsql.measures import MEASURES, Scoring
from corrsql.mining.census import Census

# The parameters that say what the rules are, and so hold for them on any baskets.
_INHERITED = ("direction", "lhs", "rhs", "per_item", "taxonomy", "level")


def scoring_of(run: Run, rules: Output) -> Scoring:
    """The measures that a result has, fresh or saved."""
    told = rules.summary.parameters
    names = [name for name in run.columns(rules.table) if name in MEASURES and name not in rules.by]
    negative = told.get("direction") == "negative"
    own = told.get("measures", {})
    return Scoring.for_rules([*names, own], rules.sort, told.get("cc"), negative=negative)


def rescore(run: Run, rules: Output, census: Census) -> Output:
    """The same rules in the same order, with the counts and measures of the census's baskets."""
    run.progress("Counting the rules")
    holding, scoring = Holding(run, census, rules), scoring_of(run, rules)
    held = holding.of_sides("lhs", "rhs", "items")
    counts = run.table(
        "analysis/recounted",
        rows=holding.placed,
        groups=census.groups,
        sides=holding.sides(held),
        counts=holding.counts(held),
    )
    table = run.table(
        "analysis/rescored",
        rows=numbered_rows(run, rules),
        scored=scoring.score(run, counts),
        by=rules.by,
        columns=scoring.columns,
    )
    told = {name: rules.summary.parameters.get(name) for name in _INHERITED}
    summary = census.summary(told | scoring.parameters)
    summary.notes.append(f"These are the rules found in {rules.summary.source}, in their order.")
    summary.notes += holding.notes
    if unplaced := table.rows - holding.rules.rows:
        summary.notes.append(f"{unplaced:,} of them are of groups that have no baskets here.")
    return Output(rules.kind, table, summary, rules.by, rules.sort, run.statements)
