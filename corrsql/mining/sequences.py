"""Grows sequential patterns a level at a time, as sql/mining/sequences.sql describes."""

from itertools import count
from typing import NamedTuple

from corrsql.engine import Run, Table
from corrsql.mining.limits import Limit
from corrsql.mining.tree import Passes
from corrsql.parameters import Sequences
from corrsql.transactions.frequencies import Transactions

_STEP = "mining/sequences"
# The work that a search may take: for each pattern of the limit, and for each line of the source.
_ALLOWED = {
    "sequences": (1, 0),
    "occurrences": (30, 20),
    "candidates": (100, 10),
    "comparisons": (1_000, 300),
}


class Gaps(NamedTuple):
    """Between neighbouring steps, as SQL."""

    least: str | None
    greatest: str | None


def frequent_sequences(
    run: Run, histories: Transactions, gaps: Gaps, given: Sequences, limit: Limit
) -> Table:
    """The frequent patterns of all levels. With a `top`, some that cannot reach it are absent."""
    lines, passes = histories.source, Passes()
    assert lines.source
    labelled = bool(lines.labels)

    def check(what: str, amount: float) -> None:
        a_pattern, a_line = _ALLOWED[what]
        most = max(a_pattern * limit.max_itemsets, a_line * histories.totals.lines)
        limit.check(histories.lines, amount, what, most=most, level=passes.length + 1)

    candidates = run.table(
        f"{_STEP}.items",
        frequencies=histories.frequencies,
        groups=histories.groups,
        labels=lines.labels,
    )
    ends = run.table(
        f"{_STEP}.first_ends", lines=histories.lines, items=candidates, grouped=bool(lines.by)
    )
    levels: list[Table] = []
    patterns, compared, made = None, 0.0, 0.0
    for length in count(1):
        holders = run.table(
            f"{_STEP}.holders", ends=ends, gaps=gaps, is_dated=lines.source.is_dated
        )
        patterns = run.table(
            f"{_STEP}.frequent",
            candidates=candidates,
            holders=holders,
            shorter=patterns,
            labelled=labelled,
        )
        passes.add(run, length, "join", candidates.rows, patterns.rows)
        level = run.view(f"{_STEP}.level", patterns=patterns, length=length, labelled=labelled)
        levels.append(level)
        if given.top:
            found = run.union(*levels)
            patterns = run.table(f"{_STEP}.promising", patterns=patterns, found=found, given=given)
        if length == given.max_len or not patterns.rows:
            break

        kept = run.table(f"{_STEP}.kept", holders=holders, patterns=patterns)
        run.drop(holders, candidates)
        comparisons = run.scalar(f"{_STEP}.join_size", rows=kept, alike=["customer"], many="ends")
        check("comparisons", compared := compared + comparisons)
        check("candidates", min(comparisons, run.scalar(f"{_STEP}.join_size", rows=patterns)))
        joined = run.view(f"{_STEP}.joined", holders=kept, gaps=gaps, of_items=length == 1)
        least = run.scalar(f"{_STEP}.least_count", patterns=patterns)
        candidates = run.table(
            f"{_STEP}.candidates", joined=joined, patterns=patterns, least_count=least
        )
        if not candidates.rows:
            break
        check("sequences", passes.survivors + candidates.rows)
        check("occurrences", made := made + run.scalar(f"{_STEP}.most_ends", candidates=candidates))
        matched = run.table(f"{_STEP}.matched", joined=joined, candidates=candidates)
        earlier, ends = ends, run.table(f"{_STEP}.ends", matched=matched, ends=ends, gaps=gaps)
        run.drop(kept, matched, earlier)
    return run.union(*levels)
