"""Counts pairs without keeping their baskets, which a search of longer sets would need.

A pair belongs to its earlier item, the leader, so the leaders can be taken in separate lots.
"""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any

from corrsql.engine import Run, Table
from corrsql.mining.encoding import Encoded, basket_lists

# Measured costs in nanoseconds: of a pair in each way of counting, and of one counter in an array.
_COST_IN_ARRAY, _COST_IN_HASH_TABLE, _COST_OF_FILTER, _COST_OF_COUNTER = 12, 60, 12, 35
_MOST_COUNTERS = 2**23
# So many buckets that the mean one holds this share of the least count.
_FILL_OF_A_BUCKET = 0.3


class Gathered:
    """The baskets, as lists of the item numbered `first` and the later ones."""

    def __init__(self, run: Run, encoded: Encoded, first: int) -> None:
        self._run, self._items, self.first = run, encoded.items.rows, first
        lines = run.view("search/pairs/later_lines", lines=encoded.lines, first=first)
        self.baskets = basket_lists(run, replace(encoded, lines=lines))
        self._work = run.row("search/pairs/work", baskets=self.baskets)

    @property
    def pairs(self) -> int:
        """How many times two items meet."""
        return int(self._work.pairs)

    def count(self, leaders: Table, span: Any, least_count: int) -> Table:
        """first_item, second_item and count, for the leaders' pairs that have the least count."""
        run, work = self._run, self._work
        run.progress("Counting pairs")
        offset = _triangle(self._items - span.last)
        places = max(_triangle(self._items - span.first + 1) - offset, 1)
        pairs = work.pairs * (span.lines**2 - span.later_lines**2) / work.lines**2
        shape = {"items": self._items, "offset": offset}
        step: dict[str, Any] = {"least_count": least_count, "weighted": work.mean_weight > 1}
        step["tails"] = run.view(
            "search/pairs/tails",
            baskets=run.spread(self.baskets, int(pairs)),
            leaders=leaders,
            narrow=places + self._items < 2**31,
            **shape,
        )

        buckets = int(pairs * work.mean_weight / (_FILL_OF_A_BUCKET * least_count)) + 1009 | 1
        hashed = pairs * _COST_IN_HASH_TABLE
        in_array = _cost_of_array(pairs, places)
        filtered = _cost_of_array(pairs, buckets) + pairs * _COST_OF_FILTER
        full = None
        if filtered < min(hashed, in_array) and least_count * _FILL_OF_A_BUCKET > 1:
            with self._array(buckets):
                full = run.table("search/pairs/full_buckets", buckets=buckets, **step)
        use_array = not full and in_array < hashed
        with self._array(places) if use_array else nullcontext():
            return run.table(
                "search/pairs/count",
                in_array=use_array,
                places=places,
                full=full,
                buckets=buckets,
                **step,
                **shape,
            )

    def _array(self, counters: int) -> AbstractContextManager[None]:
        return self._run.engine.tuned("perfect_ht_threshold", counters.bit_length() + 1)


def _triangle(items: int) -> int:
    return items * (items - 1) // 2


def _cost_of_array(pairs: float, counters: int) -> float:
    if counters > _MOST_COUNTERS:
        return float("inf")
    return pairs * _COST_IN_ARRAY + counters * _COST_OF_COUNTER
