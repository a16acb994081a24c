"""The last steps, which every plan calls in this order: rank, check, value, choose, result."""

from dataclasses import dataclass, replace
from typing import Any

from corrsql.analysis.value import numbers_checked, values
from corrsql.counting.naming import names_late, with_names
from corrsql.counting.rules import GivenRules, sides_of
from corrsql.engine import Ability, Output, Run, Steps, Table
from corrsql.engine.symbols import both, either, first_shared, merged, pick
from corrsql.measures import Scoring
from corrsql.measures.margins import with_margins
from corrsql.measures.ranking import RULE_TIES, Ranking
from corrsql.measures.significance import Significance
from corrsql.mining.itemsets import Itemsets
from corrsql.parameters import MIN_EFFECT
from corrsql.strata import check
from corrsql.strata.check import is_stratified
from corrsql.strata.tables import StrataCounts, renumbered
from corrsql.transactions.frequencies import Transactions
from corrsql.transactions.labels import LABELS, Labelled
from corrsql.transactions.lines import Lines
from corrsql.transactions.sequels import with_plain_names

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
    has_families: bool = False

    @property
    def has_places(self) -> Any:
        source = self.transactions.source
        return either(added_columns(source), self.to_choose, source.labels)

    @property
    def item_columns(self) -> list[Labelled]:
        sides = sides_of(self.kind).items()
        columns = [Labelled(f"corrsql_{side}", LABELS[side], is_list) for side, is_list in sides]
        return columns + [Labelled("family", LABELS["family"], True)] * self.has_families

    @property
    def columns(self) -> Any:
        """The public ones, after the group and the sides."""
        labels = [each.labels_name for each in self.item_columns]
        return merged(
            self.scoring.columns,
            self.added,
            ["family"] * self.has_families,
            pick(self.transactions.source.labels, labels),
        )


def added_columns(source: Lines) -> Any:
    """Those of rules that come from another look at the baskets."""
    stratified = is_stratified(source)
    return merged(
        pick(source.value, ["value"]),
        pick(stratified, check.columns(source)),
        pick(both(source.value, stratified), ["excess_value"]),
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
    output = result(valued(checked(draft, test)))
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
    needs_names = either(needs_names, source.labels)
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
    """With `significant`, and the verdicts of a second look at the baskets.

    A plan that checks several batches has its check `prepared`, and numbers each `after` the last.
    """
    transactions, kind = draft.transactions, draft.kind
    steps, source = transactions.steps, transactions.source
    added = merged(
        pick(_has_customers(draft), ["customers"]),
        ["significant"] * bool(test),
        added_columns(source),
    )
    _refuse_clashes(replace(draft, added=added))
    marked = steps.named(test.marked(draft.rows) if test else draft.rows)

    def with_checks() -> tuple[Table, StrataCounts | None]:
        rows = steps.table("plans/result.numbered", rows=marked, ties=draft.ties, after=after)
        checks, strata = steps.branch(
            is_stratified(source),
            lambda: (prepared or check.Check(transactions, min_effect)).of(rows, kind),
            (None, None),
        )
        return steps.view("plans/result.with_checks", rows=rows, checks=checks), strata

    rows, strata = steps.branch(draft.has_places, with_checks, (marked, None))
    return replace(draft, rows=rows, added=added, strata=steps.peek(lambda _: strata))


def valued(
    draft: RankedRows,
    known: Table | None = None,
    slots: Table | None = None,
    among: Table | None = None,
) -> RankedRows:
    """The checked rows with their values, if the lines have any; or only those `among` some.

    The items' worths may be `known`, and the baskets' `slots` too.
    """
    transactions = draft.transactions
    steps, source = transactions.steps, transactions.source

    def with_values() -> Table:
        rows = steps.stored(draft.rows)
        rows = numbers_checked(transactions, rows) if known is None else rows
        given = GivenRules(transactions, among or rows, draft.kind, slots=slots)
        step, amounts = "plans/result.with_values", values(given)
        usual = None if known is None else pick(draft.scoring.negative, known)
        stratified = is_stratified(source)
        return steps.view(step, rows=rows, values=amounts, checked=stratified, usual=usual)

    return replace(draft, rows=steps.branch(source.value, with_values, draft.rows))


def shown(draft: RankedRows) -> Table:
    """The rows with their items as the source has them, and with any labels."""
    steps, source = draft.transactions.steps, draft.transactions.source
    rows = with_plain_names(steps, draft.rows, draft.kind) if source.unpaired else draft.rows
    labelled: Table = steps.branch(
        source.labels,
        lambda: steps.view(
            "transactions/labels.labelled",
            rows=steps.stored(rows),
            labels=source.labels,
            columns=draft.item_columns,
        ),
        rows,
    )
    return labelled


def result(draft: RankedRows) -> Output:
    """The public columns, in their order."""
    steps, source = draft.transactions.steps, draft.transactions.source
    rows = shown(draft)
    table = steps.table(
        "plans/result.public",
        rows=rows,
        group_columns=source.group_columns,
        sides=list(sides_of(draft.kind)),
        columns=draft.columns,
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


def _refuse_clashes(draft: RankedRows) -> None:
    columns = merged(list(sides_of(draft.kind)), draft.columns)
    with_groups = first_shared(columns, draft.transactions.source.by_names)
    for clash in with_groups, first_shared(draft.added, list(draft.scoring.own)):
        refuse_clash(draft.transactions.steps, clash)


def refuse_clash(steps: Steps, clash: Any) -> None:
    steps.refuse(
        clash,
        f"The result has a column {clash!r} of its own, so a group or a measure cannot be "
        "called that. Give it another name, in a SELECT or a view.",
    )
