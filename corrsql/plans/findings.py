"""Findings: the rules that neither chance, a shorter rule nor a common cause explains."""

from dataclasses import replace
from typing import Any

from corrsql import parameters
from corrsql.counting.customers import check_customers
from corrsql.engine import Output, Run, Steps, Table
from corrsql.engine.symbols import both, either, otherwise, pick, unless
from corrsql.measures import Scoring
from corrsql.measures.ranking import Ranking, best_top
from corrsql.notes import Note
from corrsql.option import DEFAULT_FINDINGS
from corrsql.plans.categories import across_hint
from corrsql.plans.choosing import Choice, Wanted
from corrsql.plans.finishing import RankedRows, result, valued
from corrsql.plans.judging import Judge
from corrsql.plans.ordering import Order
from corrsql.plans.set_aside import summary_notes
from corrsql.plans.sifting import Sieve
from corrsql.plans.substitutes import Substitutes
from corrsql.transactions.frequencies import Transactions, count_transactions
from corrsql.transactions.lines import Lines

# With fewer baskets, little can beat the level of a whole search.
_LEAST_COUNT = 5
# The least count rises until no more itemsets than this could be frequent. A macro has only one
# search, and so lets it go further.
_IN_REACH, _IN_REACH_OF_A_MACRO = 1_000_000, 10_000_000
# Once the pairs are known, longer sets are searched as far as this many candidates.
_LONGER_CANDIDATES = 400_000
# In large data, the common sets often fill the top with more evidence than a rare one can have.
_LINES_WORTH_A_TRIAL = 4_000_000


def plan(steps: Steps, lines: Lines, given: parameters.Findings) -> Output:
    negative, order = given.direction == "negative", Order.of(steps, lines, given)
    measure = pick(order.by_measure, given.sort, "likelihood_ratio")
    scoring = Scoring.for_rules(given.measures, measure, given.cc, negative=negative)
    ranking = Ranking(steps, scoring.checked(steps))
    top = best_top(steps, given.top, given.per_item, DEFAULT_FINDINGS)
    _check_arguments(steps, lines, given)
    counted = count_transactions(steps, lines, pick(given.min_count, given.min_count, _LEAST_COUNT))
    wanted = Wanted.of(counted, order, top, given)
    sieve = Sieve(counted, ranking, given, wanted)
    substitutes = Substitutes(counted, ranking, given, wanted)

    def sifted() -> Table:
        def at_once() -> None:
            groups = _within_reach(counted, given, sieve.max_len, _IN_REACH_OF_A_MACRO)
            sieve.sift(sieve.search(groups))

        steps.strategy(lambda run: _as_far_as_needed(run, counted, sieve, given, wanted), at_once)
        return sieve.judged().rows

    together = steps.branch(unless(negative), sifted)
    rows = steps.named(steps.union(otherwise(together, steps.branch(negative, substitutes.judge))))
    # In a macro the two differ only in their rows.
    search = substitutes if negative is True else sieve
    judged = search.judged()
    choice = steps.peek(lambda _: search.choice()) or Choice(counted, rows, wanted)
    draft = replace(judged, rows=choice.listed())
    with_values = steps.branch(
        unless(order.by_value),
        lambda: valued(draft, wanted.worths, search.check.slots).rows,
        draft.rows,
    )
    output = result(replace(draft, rows=with_values))

    if isinstance(search, Substitutes):
        steps.tell(lambda run: search.notes(run, output))
    else:
        steps.tell(lambda run: summary_notes(run, sieve, judged, output))
    steps.tell(lambda run: _guidance(run, draft, search, given))
    least = steps.peek(lambda _: given.min_count if negative else sieve.sifted[0].least_count)
    steps.report(max_len=pick(negative, 2, sieve.max_len))
    steps.report(findings=True, min_count=least, direction=pick(negative, "negative"))
    by_evidence = both(order.by_evidence, order.stratified)
    return replace(
        output, sort=otherwise(order.column, pick(by_evidence, "adjusted_p", output.sort))
    )


def _check_arguments(steps: Steps, lines: Lines, given: parameters.Findings) -> None:
    negative = given.direction == "negative"
    check_customers(steps, lines, given.min_customers)
    steps.refuse(
        both(negative, unless(lines.customer)),
        "Substitutes are what the same customers buy on different trips. Name the column that says "
        "who made each basket, with customer.",
    )
    steps.refuse(
        both(negative, given.then),
        "Substitutes are kept out of one basket, and with then a rule spans two. Drop then.",
    )


def _guidance(
    run: Run, listed: RankedRows, search: Judge, given: parameters.Findings
) -> list[Note]:
    """How to read the list, and how to see more."""
    source, folded = listed.transactions.source, search.choice().folded.rules
    notes = [Note("folded", rules=folded)] * bool(folded)
    notes += [Note("kept_per_item", top=given.per_item)] * bool(given.per_item)
    if listed.rows.rows and "excess" in listed.added:
        kind = "shortfall" if given.direction == "negative" else "excess"
        notes.append(Note(kind, valued=bool(source.value)))
    if not either(given.across, given.within, given.direction == "negative"):
        notes += across_hint(run, listed, search.check, given)
    return notes


def _as_far_as_needed(
    run: Run, counted: Transactions, sieve: Sieve, given: parameters.Findings, wanted: Wanted
) -> None:
    """One search does, if it starts low enough. Else the pairs tell how far to count the rest."""
    order, top, max_len = wanted.order, sieve.top, sieve.max_len
    groups = _within_reach(counted, given, max_len, _IN_REACH)

    def needing(groups: Table, floors: Table) -> Table:
        """The groups, with the least counts at which a set could reach these floors."""
        return run.table(
            "plans/reach.by_floor",
            groups=groups,
            floors=floors,
            by_evidence=order.by_evidence,
            worths=wanted.worths if order.by_value else None,
        )

    def misses_none(floors: Table | None) -> bool:
        """Whether no rarer set could reach these floors."""
        needed = floors and needing(counted.groups, floors)
        return not run.scalar("plans/reach.raised", groups=groups, lowest=needed or counted.groups)

    if max_len == 2 or misses_none(None):
        sieve.sift(sieve.search(groups))
        return
    if top and order.bounds_count and counted.totals.lines > _LINES_WORTH_A_TRIAL:
        found = sieve.search(groups)
        if misses_none(run.view("plans/findings.promised", queue=found.queue, top=top)):
            sieve.sift(found)
            if misses_none(sieve.floors()):
                return
            sieve.start_again()
    lowest = _within_reach(counted, given, 2, _IN_REACH)
    sieve.sift(pairs := sieve.search(lowest, longest=2))
    groups = run.table(
        "plans/reach.by_candidates",
        groups=groups,
        lowest=lowest,
        pairs=pairs.search.rules,
        anchored=bool(given.lhs or given.rhs or given.then),
        max_len=max_len,
        most=_LONGER_CANDIDATES,
    )
    if order.bounds_count and (floors := sieve.floors()):
        groups = needing(groups, floors)
    sieve.sift(sieve.search(groups, shortest=3))


def _within_reach(
    counted: Transactions, given: parameters.Findings, max_len: Any, most: int
) -> Table:
    """The groups, each with the lowest least count at which the search stays quick."""
    steps = counted.steps
    groups: Table = steps.branch(
        unless(given.min_count),
        lambda: steps.table(
            "plans/reach.within_reach",
            groups=counted.groups,
            frequencies=counted.frequencies,
            lines=counted.lines,
            shape=counted.shape,
            max_len=max_len,
            most=most,
        ),
        counted.groups,
    )
    return groups
