"""The last steps, which every plan calls in this order: rank and name, check, choose, result."""

from dataclasses import dataclass, replace
from typing import Any

from corrsql.analysis.value import values
from corrsql.counting.naming import names_late, with_names
from corrsql.counting.rules import GivenRules, sides_of
from corrsql.engine import Ability, Output, Run, Table
from corrsql.engine.symbols import both, either, first_shared, merged, pick
from corrsql.measures import Scoring
from corrsql.measures.margins import with_margins
from corrsql.measures.ranking import RULE_TIES, Ranking
from corrsql.measures.significance import Significance
from corrsql.mining.itemsets import Itemsets
from corrsql.parameters import MIN_EFFECT
from corrsql.strata import check
from corrsql.strata.tables import StrataCounts, renumbered
from corrsql.transactions.frequencies import Transactions
from corrsql.transactions.lines import Lines
from corrsql.transactions.sequences import with_plain_names

# Naming every side that there is costs less than a join, up to so many.
_FEW_NAMES, _NAMES_A_ROW = 3000, 2


@dataclass(frozen=True)
class RankedRows:
    """A result in the making. Its rows are scored, and still have their working columns."""

    kind: str
    transactions: Transactions
    scoring: Scoring
    rows: Table
    # The ORDER BY terms that break ties, or None if the rows are in order already.
    ties: list[str] | None
    # Whether the plan will choose among the checked rows, and give each a new corrsql_place.
    to_choose: Any = False
    # The names of the sides, if those are to stay numbers until someone reads them.
    late_names: Table | None = None
    # What `checked` adds: further columns, and the counts behind a stratified check.
    added: Any = ()
    strata: StrataCounts | None = None

    @property
    def has_places(self) -> Any:
        return either(added_columns(self.transactions.source), self.to_choose)


def is_stratified(source: Lines) -> Any:
    return either(source.stratum_names, source.by_size, source.auto)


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
    ties = [f"{form.sets.sort_key('$members')} ASC"]
    counts = with_margins(found, ranking.scoring, complete=complete)
    counts = steps.branch(
        min_len,
        lambda: steps.view("mining/constraints.long_enough", itemsets=counts, min_len=min_len),
        counts,
    )
    test = None if kind == "itemsets" else Significance(transactions, "itemsets")
    if test:
        counts = test.with_levels(counts, transactions.frequencies)
    scored = ranking.scoring.score(steps, ranking.best(transactions, counts, ties), rated=True)
    rows = steps.view(
        "plans/result.named_itemsets", ranked=scored, sets=form.sets, dictionary=form.dictionary
    )
    draft = RankedRows(
        kind, transactions, ranking.scoring, rows, None if steps.keeps_order else ties
    )
    output = result(checked(draft, test))
    if test:
        test.tell_what_beat_chance(output.table)
    return output


def ranked(
    kind: str,
    transactions: Transactions,
    ranking: Ranking,
    rules: Table,
    names: Table,
    to_choose: Any = False,
) -> RankedRows:
    """The best rules, scored and named.

    `rules` has grp, lhs, rhs, the counts of their tables, and their levels. A side is a `member`
    of `names`, which are numbered from 1 in their order.
    """
    steps, source = transactions.steps, transactions.source
    best = ranking.best(transactions, rules, RULE_TIES)
    # Looking the names up in one list keeps the rows in order, and so saves sorting again.
    listable = steps.keeps_order and steps.peek(lambda run: run.engine.can(Ability.LONG_LISTS))
    needs_names = either(added_columns(source), to_choose, source.customer, source.unpaired)
    late = bool(listable and not needs_names and names_late(best.rows, names.rows))
    by_place = late or (listable and best.rows * _NAMES_A_ROW + _FEW_NAMES > names.rows)
    scored = steps.named(ranking.scoring.score(steps, best, rated=True))
    step = "plans/result.named_rules"
    rows = steps.view(step, ranked=scored, sides=best, names=names, by_place=by_place, late=late)
    ties = None if by_place else RULE_TIES
    return RankedRows(
        kind, transactions, ranking.scoring, rows, ties, to_choose, names if late else None
    )


def checked(
    draft: RankedRows,
    test: Significance | None,
    min_effect: Any = MIN_EFFECT,
    prepared: check.Check | None = None,
    after: int = 0,
) -> RankedRows:
    """With `significant`, and what a second look at the baskets adds: values and verdicts.

    A plan that checks several batches has its check `prepared`, and numbers each `after` the last.
    """
    transactions, kind = draft.transactions, draft.kind
    steps, source = transactions.steps, transactions.source
    added = merged(
        pick(_has_customers(draft), ["customers"]),
        ["significant"] * bool(test),
        added_columns(source),
    )
    _refuse_clashes(draft, added)
    marked = steps.named(test.marked(draft.rows) if test else draft.rows)

    def with_additions() -> tuple[Table, StrataCounts | None]:
        rows = steps.table("plans/result.numbered", rows=marked, ties=draft.ties, after=after)
        checks, strata = steps.branch(
            is_stratified(source),
            lambda: (prepared or check.Check(transactions, min_effect)).of(rows, kind),
            (None, None),
        )
        amounts = values(GivenRules(transactions, rows, kind)) if source.factors else None
        step = "plans/result.with_additions"
        return steps.view(step, rows=rows, checks=checks, values=amounts), strata

    rows, strata = steps.branch(draft.has_places, with_additions, (marked, None))
    return replace(draft, rows=rows, added=added, strata=steps.peek(lambda _: strata))


def result(draft: RankedRows) -> Output:
    """The public columns, in their order."""
    steps, source = draft.transactions.steps, draft.transactions.source
    rows = with_plain_names(steps, draft.rows, draft.kind) if source.unpaired else draft.rows
    table = steps.table(
        "plans/result.public",
        rows=rows,
        group_columns=source.group_columns,
        sides=list(sides_of(draft.kind)),
        columns=merged(draft.scoring.columns, draft.added),
        placed=draft.has_places,
        ties=draft.ties,
    )
    output = Output(draft.kind, table, sort=draft.scoring.sort, strata=draft.strata)
    return steps.peek(lambda run: _completed(run, output, draft, rows)) or output


def _completed(run: Run, output: Output, draft: RankedRows, rows: Table) -> Output:
    """With what a result holds beside its rows, which a macro has no place for."""
    if draft.strata and draft.to_choose:
        output.strata = renumbered(run, draft.strata, rows)
    if _has_customers(draft):
        # A comparison with a later run needs each rule's design effect, also from a saved result.
        groups = draft.transactions.source.group_columns
        effects = run.table("plans/result.design_effects", rows=rows, group_columns=groups)
        output.extras["clustering"] = effects
    if draft.late_names:
        dictionary = run.table("plans/result.dictionary", names=draft.late_names)
        output.table = with_names(run, output.table, dictionary)
    return output


def _has_customers(draft: RankedRows) -> Any:
    return both(draft.transactions.source.customer, len(sides_of(draft.kind)) == 2)


def _refuse_clashes(draft: RankedRows, added: Any) -> None:
    columns = merged(list(sides_of(draft.kind)), merged(draft.scoring.columns, added))
    with_groups = first_shared(columns, draft.transactions.source.by_names)
    for clash in with_groups, first_shared(added, list(draft.scoring.own)):
        draft.transactions.steps.refuse(
            clash,
            f"The result has a column {clash!r} of its own, so a group or a measure cannot be "
            "called that. Give it another name, in a SELECT or a view.",
        )
