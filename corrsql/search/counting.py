"""Counts pairs without keeping their baskets, which a search of longer sets would need."""

from collections.abc import Callable
from contextlib import nullcontext

from corrsql.engine import Run, Table
from corrsql.mining.encoding import Encoded

# An array of counters beats a hash table until it is far larger than the cache, or mostly empty.
_MOST_PLACES = 2**23
_LEAST_PAIRS_A_PLACE = 1.5


def count_pairs(run: Run, encoded: Encoded, baskets: Table, check: Callable[[int], None]) -> Table:
    """first_item, second_item and count, for the pairs that have the census's least count.

    `check` is first given the most distinct pairs that there can be.
    """
    run.progress("Counting pairs")
    items, leaders = encoded.items.rows, encoded.leaders
    work = run.row("search/pairs/work", baskets=baskets)
    places = max(items * (items - 1) // 2, 1)
    check(min(work.pairs, places, items * (leaders or items)))
    in_array = places <= min(_MOST_PLACES, work.pairs / _LEAST_PAIRS_A_PLACE)
    array = run.engine.tuned("perfect_ht_threshold", places.bit_length() + 1)
    with array if in_array else nullcontext():
        return run.table(
            "search/pairs/count",
            baskets=run.spread(baskets),
            leaders=leaders,
            items=items,
            places=places if in_array else None,
            weighted=work.weighted,
            least_count=encoded.census.least_count,
        )
