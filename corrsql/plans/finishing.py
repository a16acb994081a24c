"""The last steps, which every plan shares: rank, score, name, and look at the baskets again."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from corrsql.analysis.value import values
from corrsql.counting.naming import names_late, with_names
from corrsql.counting.rules import GivenRules, sides_of
from corrsql.engine import Output, Run, Table
from corrsql.engine.output import SET_ASIDE
from corrsql.engine.symbols import both, either, first_shared, merged, pick
from corrsql.measures import Scoring
from corrsql.measures.margins import with_margins
from corrsql.measures.ranking import RULE_TIES, Ranking
from corrsql.measures.significance import Significance
from corrsql.mining.itemsets import Itemsets
from corrsql.parameters import MIN_EFFECT
from corrsql.strata import check
from corrsql.strata.tables import StrataCounts, renumbered, tables_to_save
from corrsql.transactions.frequencies import Transactions
from corrsql.transactions.lines import Lines
from corrsql.transactions.sequences import with_plain_names

# Naming every side that there is costs less than a join, up to so many.
_FEW_NAMES, _NAMES_A_ROW = 3000, 2


@dataclass(frozen=True)
class Ending:
    """What becomes of the rows once they are ranked."""

    kind: str
    transactions: Transactions
    scoring: Scoring
    test: Significance | None = None
    min_effect: Any = MIN_EFFECT
    # If `chooses`, it picks from the rows with all their columns, and gives each its corrsql_place.
    choose: Callable[[Table], Table] | None = None
    chooses: Any = False
    # Whether the plan says for itself what beat chance.
    accounts_for_chance: bool = False
    # Some checked rows that were not chosen, and are kept with their strata for a page to show why.
    set_aside: Callable[[Run], Table | None] = lambda _: None


def is_stratified(source: Lines) -> Any:
    return either(source.stratum_names, source.by_size)


def added_columns(source: Lines) -> Any:
    """Those of rules that come from another look at the baskets."""
    return merged(
        ["value"] * bool(source.factors), pick(is_stratified(source), check.columns(source))
    )


def finish_itemsets(
    kind: str, found: Itemsets, ranking: Ranking, *, complete: Any = False, min_len: Any = None
) -> Output:
    """The itemsets are `complete` if every subset of one is among them."""
    steps, transactions, form = ranking.steps, found.encoding.transactions, found.encoding.form
    ties = [f"{form['sets'].sort_key('$members')} ASC"]
    counts = with_margins(found, ranking.scoring, complete=complete)
    known = {"itemsets": counts, "min_len": min_len}
    counts = steps.branch(
        min_len, lambda: steps.view("mining/constraints.long_enough", **known), counts
    )
    test = None if kind == "itemsets" else Significance(transactions, "itemsets")
    if test:
        counts = test.with_levels(counts, transactions.frequencies)
    scored = ranking.scoring.score(steps, ranking.best(transactions, counts, ties), rated=True)
    rows = steps.view("plans/result.named_itemsets", ranked=scored, **form)
    return finish(
        Ending(kind, transactions, ranking.scoring, test), rows, None if steps.keeps_order else ties
    )


def finish_rules(ending: Ending, rules: Table, names: Table, ranking: Ranking) -> Output:
    """`rules` has grp, lhs, rhs, the counts of their tables, and their levels.

    A side is a `member` of `names`, which are numbered from 1 in their order.
    """
    steps, transactions, source = ranking.steps, ending.transactions, ending.transactions.source
    # One list of all the names saves sorting again, but on Spark it would fill a single row.
    listable = steps.keeps_order and steps.peek(lambda run: not run.engine.is_spark)
    needs_names = either(added_columns(source), ending.chooses, source.customer, source.unpaired)

    def is_late(rows: Table) -> bool:
        return bool(listable and not needs_names and names_late(rows.rows, names.rows))

    # With no names to join, rows that are all kept are sorted and scored in one statement.
    whole = is_late(rules) and ranking.in_order(transactions, rules, RULE_TIES)
    ranked = whole or ranking.best(transactions, rules, RULE_TIES)
    late = is_late(ranked)
    by_place = late or (listable and ranked.rows * _NAMES_A_ROW + _FEW_NAMES > names.rows)
    known = {"names": names, "by_place": by_place, "late": late, "sides": ranked}
    scored = steps.named(ranking.scoring.score(steps, ranked, rated=True))
    rows = steps.view("plans/result.named_rules", ranked=scored, **known)
    output = finish(ending, rows, None if by_place else RULE_TIES)

    def named(run: Run) -> Output:
        dictionary = run.table("plans/result.dictionary", names=names)
        return replace(output, table=with_names(run, output.table, dictionary))

    return (late and steps.peek(named)) or output


def finish(ending: Ending, rows: Table, ties: list[str] | None) -> Output:
    """The result, from scored and named rows: in order already, or with the `ties` to order by."""
    transactions, kind, test = ending.transactions, ending.kind, ending.test
    steps, source, sides = transactions.steps, transactions.source, list(sides_of(kind))
    customers = pick(both(source.customer, len(sides) == 2), ["customers"])
    added = merged(customers, ["significant"] * bool(test), added_columns(source))
    columns = merged(ending.scoring.columns, added)
    own = list(ending.scoring.own)
    for clash in first_shared(merged(sides, columns), source.by_names), first_shared(added, own):
        steps.refuse(
            clash,
            f"The result has a column {clash!r} of its own, so a group or a measure cannot be "
            "called that. Give it another name, in a SELECT or a view.",
        )
    marked = steps.named(test.marked(rows) if test else rows)
    strata: StrataCounts | None = None

    def checked(numbered: Table) -> Table:
        nonlocal strata
        checks, strata = check.check(transactions, numbered, kind, ending.min_effect)
        return checks

    def placed() -> Table:
        numbered = steps.table("plans/result.numbered", rows=marked, ties=ties)
        whole = steps.view(
            "plans/result.with_additions",
            rows=numbered,
            checks=steps.branch(is_stratified(source), lambda: checked(numbered)),
            values=values(GivenRules(transactions, numbered, kind)) if source.factors else None,
        )
        chosen: Table = steps.branch(
            ending.chooses, lambda: ending.choose and ending.choose(whole), whole
        )
        return chosen

    has_places = either(added_columns(source), ending.chooses)
    rows = steps.branch(has_places, placed, marked)
    rows = with_plain_names(steps, rows, kind) if source.unpaired else rows
    known = {
        "group_columns": source.group_columns,
        "sides": sides,
        "columns": columns,
        "ties": ties,
    }
    table = steps.table("plans/result.public", rows=rows, placed=has_places, **known)
    counts = steps.peek(
        lambda run: renumbered(run, strata, rows) if strata and ending.chooses else strata
    )
    steps.tell(
        lambda run: test.account(run, table) if test and not ending.accounts_for_chance else None
    )
    output = Output(kind, table, sort=ending.scoring.sort, strata=counts)
    if steps.peek(lambda _: customers):
        # A comparison with a later run needs it, also from a saved result.
        output.extras["clustering"] = steps.table("plans/result.clustering", rows=rows, **known)

    def add_set_aside(run: Run) -> None:
        if strata and (aside := ending.set_aside(run)):
            shown = known | {"columns": [*ending.scoring.columns, *check.columns(source)]}
            table = run.table("plans/result.public", rows=aside, placed=True, **shown)
            rules = Output(kind, table, by=tuple(source.by_names))
            tables = tables_to_save(run, replace(rules, strata=renumbered(run, strata, aside)))
            output.extras |= {SET_ASIDE: table, f"{SET_ASIDE}_strata": tables}

    steps.peek(add_set_aside)
    return output
