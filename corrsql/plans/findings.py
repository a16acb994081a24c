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


def plan(steps: Steps, lines: Lines, given: parameters.Findings) -> Output:
    scoring = Scoring.for_rules(given.measures, "likelihood_ratio", given.cc, tested=False)
    ranking, stratified = Ranking(steps, scoring.checked(steps)), is_stratified(lines)
    check_customers(steps, lines, given.min_customers)
    counted = count_transactions(steps, lines, pick(given.min_count, given.min_count, _LEAST_COUNT))
    sieve = Sieve(counted, ranking, given)

    def at_once() -> None:
        groups = _within_reach(counted, given, given.max_len, _IN_REACH_OF_A_MACRO)
        sieve.sift(counted.with_groups(groups))

    steps.strategy(lambda run: _pairs_first(run, counted, sieve, given), at_once)
    draft = sieve.judged()
    best = steps.table(
        "plans/findings.best", judged=draft.rows, top=given.top, stratified=stratified
    )
    output = result(replace(draft, rows=best))

    steps.tell(lambda run: summary_notes(run, sieve, draft, output))
    steps.report(findings=True, min_count=sieve.least_counts[0])
    return replace(output, sort=pick(stratified, "adjusted_p", output.sort))


def _pairs_first(run: Run, counted: Transactions, sieve: Sieve, given: parameters.Findings) -> None:
    """Unless the data is small, the pairs show how far the longer sets are worth counting."""
    groups = _within_reach(counted, given, given.max_len, _IN_REACH)
    if given.max_len == 2 or not run.scalar(
        "plans/reach.raised", groups=groups, lowest=counted.groups
    ):
        sieve.sift(counted.with_groups(groups))
        return
    lowest = _within_reach(counted, given, 2, _IN_REACH)
    pairs = sieve.sift(counted.with_groups(lowest), longest=2)
    groups = run.table(
        "plans/reach.by_candidates",
        groups=groups,
        lowest=lowest,
        pairs=pairs,
        anchored=bool(given.lhs or given.rhs or given.then),
        max_len=given.max_len,
        most=_LONGER_CANDIDATES,
    )
    if floors := sieve.floors():
        groups = run.table("plans/reach.by_floor", groups=groups, floors=floors)
    sieve.sift(counted.with_groups(groups), shortest=3)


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
