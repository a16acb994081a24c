"""Grows sequential patterns a level at a time, as sql/mining/sequences.sql describes."""

from collections.abc import Iterator
from typing import NamedTuple

from corrsql.engine import Run, Table
from corrsql.mining.limits import Limit
from corrsql.mining.tree import Passes
from corrsql.transactions.frequencies import Transactions

_STEP = "mining/sequences"
# The work that a level may take: for each pattern of the limit, and for each line of the source.
_COMPARISONS_A_PATTERN, _COMPARISONS_A_LINE = 2_000, 300
_HOLDERS_A_PATTERN, _HOLDERS_A_LINE = 20, 10


class Gaps(NamedTuple):
    """Between neighbouring steps, as SQL."""

    least: str | None
    greatest: str | None


def frequent_sequences(
    run: Run, histories: Transactions, gaps: Gaps, max_len: int | None, limit: Limit
) -> Iterator[Table]:
    """Each level's frequent patterns."""
    lines, size, passes = histories.source, histories.totals.lines, Passes()
    assert lines.source
    labelled, most = bool(lines.labels), limit.max_itemsets
    candidates = run.table(
        f"{_STEP}.items",
        frequencies=histories.frequencies,
        groups=histories.groups,
        labels=lines.labels,
    )
    ends = run.table(
        f"{_STEP}.first_ends", lines=histories.lines, items=candidates, grouped=bool(lines.by)
    )
    while True:
        length = passes.length + 1
        holders = run.table(f"{_STEP}.holders", ends=ends, is_dated=lines.source.is_dated)
        patterns = run.table(f"{_STEP}.frequent", candidates=candidates, holders=holders)
        passes.add(run, length, "join", candidates.rows, patterns.rows)
        yield run.view(f"{_STEP}.level", patterns=patterns, length=length, labelled=labelled)
        if length == max_len or not patterns.rows:
            return

        kept = run.table(f"{_STEP}.kept", holders=holders, patterns=patterns)
        run.drop(holders, candidates)
        work = run.scalar(f"{_STEP}.comparisons", holders=kept)
        allowed = max(_COMPARISONS_A_PATTERN * most, _COMPARISONS_A_LINE * size)
        limit.check(kept, work, "comparisons", most=allowed, level=length + 1)
        joined = run.view(f"{_STEP}.joined", holders=kept, gaps=gaps, of_items=length == 1)
        candidates = run.table(
            f"{_STEP}.candidates",
            joined=joined,
            patterns=patterns,
            least_count=histories.least_count,
            labelled=labelled,
        )
        if not candidates.rows:
            return
        limit.check(candidates, passes.survivors + candidates.rows, "sequences", level=length + 1)
        held = run.scalar(f"{_STEP}.most_holders", candidates=candidates)
        allowed = max(_HOLDERS_A_PATTERN * most, _HOLDERS_A_LINE * size)
        limit.check(candidates, held, "occurrences", most=allowed, level=length + 1)
        matched = run.table(f"{_STEP}.matched", joined=joined, candidates=candidates)
        shorter, ends = ends, run.table(f"{_STEP}.ends", matched=matched, ends=ends, gaps=gaps)
        run.drop(kept, matched, shorter)
