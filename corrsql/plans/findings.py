"""Findings: the rules that neither chance, a shorter rule nor a common cause explains."""

from dataclasses import replace
from typing import Any

from corrsql import parameters
from corrsql.counting.customers import check_customers
from corrsql.engine import Output, Run, Steps, Table
from corrsql.engine.symbols import pick, unless
from corrsql.measures import Scoring
from corrsql.measures.ranking import Ranking
from corrsql.plans.finishing import is_stratified, result
from corrsql.plans.set_aside import summary_notes
from corrsql.plans.sifting import Sieve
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
    scoring = Scoring.for_rules(given.measures, "likelihood_ratio", given.cc, tested=False)
    ranking, stratified = Ranking(steps, scoring.checked(steps)), is_stratified(lines)
    check_customers(steps, lines, given.min_customers)
    counted = count_transactions(steps, lines, pick(given.min_count, given.min_count, _LEAST_COUNT))
    sieve = Sieve(counted, ranking, given)

    def at_once() -> None:
        groups = _within_reach(counted, given, given.max_len, _IN_REACH_OF_A_MACRO)
        sieve.sift(sieve.search(groups))

    steps.strategy(lambda run: _as_far_as_needed(run, counted, sieve, given), at_once)
    draft = sieve.judged()
    best = steps.table(
        "plans/findings.best", judged=draft.rows, top=given.top, stratified=stratified
    )
    output = result(replace(draft, rows=best))

    steps.tell(lambda run: summary_notes(run, sieve, draft, output))
    steps.report(findings=True, min_count=sieve.sifted[0].least_count)
    return replace(output, sort=pick(stratified, "adjusted_p", output.sort))


def _as_far_as_needed(
    run: Run, counted: Transactions, sieve: Sieve, given: parameters.Findings
) -> None:
    """One search does, if it starts low enough. Else the pairs tell how far to count the rest."""
    groups = _within_reach(counted, given, given.max_len, _IN_REACH)

    def misses_none(floors: Table | None) -> bool:
        """Whether no rarer set could reach these floors."""
        needed = floors and run.view("plans/reach.by_floor", groups=counted.groups, floors=floors)
        return not run.scalar("plans/reach.raised", groups=groups, lowest=needed or counted.groups)

    if given.max_len == 2 or misses_none(None):
        sieve.sift(sieve.search(groups))
        return
    if given.top and counted.totals.lines > _LINES_WORTH_A_TRIAL:
        found = sieve.search(groups)
        if misses_none(run.view("plans/findings.promised", queue=found.queue, top=given.top)):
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
        max_len=given.max_len,
        most=_LONGER_CANDIDATES,
    )
    if floors := sieve.floors():
        groups = run.table("plans/reach.by_floor", groups=groups, floors=floors)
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
