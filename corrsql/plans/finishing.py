"""The last steps, which every plan shares: rank, score, name, and look at the baskets again."""

from typing import Any

from corrsql.analysis.value import values
from corrsql.counting.rules import GivenRules, sides_of
from corrsql.engine import Output, Table
from corrsql.engine.symbols import either, first_shared, merged, pick
from corrsql.measures import Scoring
from corrsql.measures.margins import with_margins
from corrsql.measures.ranking import Ranking
from corrsql.mining.itemsets import Itemsets
from corrsql.strata.check import COLUMNS, check
from corrsql.transactions.frequencies import Transactions

# ORDER BY terms that break ties, where $ stands for the table.
_RULE_TIES = [
    "CAST($count AS DOUBLE) / nullif($lhs_count, 0) DESC NULLS LAST",
    "$lhs ASC",
    "$rhs ASC",
]


def finish_itemsets(
    kind: str, found: Itemsets, ranking: Ranking, *, complete: Any = False
) -> Output:
    """The itemsets are `complete` if every subset of one is among them."""
    steps, transactions, form = ranking.steps, found.encoding.transactions, found.encoding.form
    ties = [f"{form['sets'].sort_key('$members')} ASC"]
    counts = with_margins(found, ranking.scoring, complete=complete)
    ranked = ranking.best(transactions, counts, ties)
    scored = ranking.scoring.score(steps, ranked)
    rows = steps.view("plans/result.named_itemsets", ranked=scored, **form)
    return finish(kind, transactions, rows, ranking.scoring, None if steps.keeps_order else ties)


def finish_rules(
    kind: str, transactions: Transactions, rules: Table, names: Table, ranking: Ranking
) -> Output:
    """`rules` has grp, lhs, rhs, count, lhs_count, rhs_count, n.

    A side is a `member` of `names`, which are numbered from 1 in their order.
    """
    steps = ranking.steps
    ranked = ranking.best(transactions, rules, _RULE_TIES)
    # One list of all the names saves sorting again, but on Spark it would fill a single row.
    by_place = steps.keeps_order and steps.peek(
        lambda run: ranked.rows > names.rows and not run.engine.is_spark
    )
    scored = steps.named(ranking.scoring.score(steps, ranked))
    rows = steps.view("plans/result.named_rules", ranked=scored, names=names, by_place=by_place)
    return finish(kind, transactions, rows, ranking.scoring, None if by_place else _RULE_TIES)


def finish(
    kind: str, transactions: Transactions, rows: Table, scoring: Scoring, ties: list[str] | None
) -> Output:
    """The result, from scored and named rows: in order already, or with the `ties` to order by."""
    steps, source = transactions.steps, transactions.source
    stratified = either(source.stratum_names, source.by_size)
    added = merged(pick(stratified, COLUMNS), ["value"] * bool(source.factors))
    taken = merged(list(sides_of(kind)), scoring.columns, added)
    for clash in first_shared(taken, source.by_names), first_shared(added, list(scoring.own)):
        steps.refuse(
            clash,
            f"The result has a column {clash!r} of its own, so a group or a measure cannot be "
            "called that. Give it another name, in a SELECT or a view.",
        )
    rows, strata = steps.named(rows), []

    def with_additions() -> tuple[Table, Table | None, Table | None]:
        numbered = steps.table("plans/result.numbered", rows=rows, ties=ties)
        rules = GivenRules(transactions, numbered, kind)
        checks = None
        if source.strata or source.by_size:
            checks, counts = check(rules, numbered)
            strata.append(counts)
        return numbered, checks, values(rules) if source.factors else None

    rows, checks, amounts = steps.branch(added, with_additions, (rows, None, None))
    table = steps.table(
        "plans/result.public",
        rows=rows,
        group_columns=source.group_columns,
        sides=list(sides_of(kind)),
        columns=scoring.columns,
        values=amounts,
        checks=checks,
        ties=ties,
    )
    return Output(kind, table, sort=scoring.sort, strata=next(iter(strata), None))
