"""The one counter of pairs: in an array, behind PCY's filter, or in a hash table."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from math import inf, log2
from typing import Any, NamedTuple

from corrsql.engine import Run, Steps, Table
from corrsql.engine.strategies import choose

# Measured costs in nanoseconds: of a pair in each kind of pass, and of one counter in an array.
_IN_ARRAY, _IN_HASH_TABLE, _IN_SIEVE, _IN_EXACT_SIEVE, _OF_COUNTER = 12, 60, 12, 8, 35
_MOST_COUNTERS, _MOST_BUCKETS = 2**23, 2**22
# So many buckets that the mean one holds a fifth of the least count.
BUCKETS_PER_FULL_ONE = 5


class Work(NamedTuple):
    """What a run knows of a count before it is made."""

    # Those of the baskets.
    sizes: Any
    # The numbers of the first and the last parent, and of the last item.
    first: int
    last: int
    last_item: int
    # The parents' share of the baskets' pairs.
    share: float = 1

    @property
    def parents(self) -> int:
        return max(self.last - self.first + 1, 1)


@dataclass(frozen=True)
class PairCounter:
    steps: Steps
    # weight, items; and `parent`, if they are the projections of the `nested` parents' parents.
    baskets: Table
    # The items whose pairs with later ones are wanted, or None for all; if `nested`, the nodes.
    parents: Table | None
    least_count: Any
    weighted: Any
    # None in a macro, which takes the hash table.
    work: Work | None = None
    nested: bool = False

    def count(self, *, projecting: bool = False) -> tuple[Table, Table | None]:
        """parent, item, count, for the pairs that have the least count.

        With `projecting`, also each parent's projection, if counting makes it on the way. It then
        holds some items that prove not to be frequent.
        """
        steps = self.steps
        way = steps.peek(lambda _: self._cheapest(projecting))
        # Equal baskets may have been merged into one of greater weight.
        weighted = self.work.sizes.heaviest > 1 if self.work else self.weighted
        tails, least = self._tails(self._spread()), self.least_count
        if self.work and way == "array":
            offset, places = self._triangle()
            with self._array(places):
                counted = steps.table(
                    "counting/pairs.count_in_array",
                    tails=tails,
                    weighted=weighted,
                    least_count=least,
                    last=self.work.last_item,
                    offset=offset,
                    places=places,
                )
            return counted, None
        if self.work and way == "pcy":
            full = steps.view(
                "counting/pairs.full_buckets",
                tails=tails,
                weighted=weighted,
                least_count=least,
                first=self.work.first,
                rows=self.work.parents,
                width=self._width,
            )
            with self._array(self.work.parents * self._width):
                sieve = steps.table("counting/pairs.sieve", pairs=full, width=self._width)
            tails = self._tails(self._spread(), sieve, self._width)
        projection = (
            steps.table("counting/pairs.projection", tails=tails) if way and projecting else None
        )
        if projection:
            tails, weighted = steps.spread(projection), True
        counted = steps.table(
            "counting/pairs.count", tails=tails, weighted=weighted, least_count=least
        )
        return counted, projection

    def project(self, pairs: Table, width: Any = None) -> Table:
        """Each parent's projection on its partners in these pairs, where it has two or more.

        A macro gives the `width` of a parent's row of buckets, and so lets a few other items in.
        """
        width = 1 << self.work.last_item.bit_length() if self.work else width
        baskets = self.steps.view(
            "counting/pairs.paired", baskets=self._spread(), pairs=pairs, width=width
        )
        sieve = self.steps.table("counting/pairs.sieve", pairs=pairs, width=width)
        tails = self._tails(baskets, sieve, width, shortest=2)
        return self.steps.table("counting/pairs.projection", tails=tails, shortest=2)

    def _cheapest(self, projecting: bool) -> str:
        assert self.work
        pairs, places = self._pairs, self._triangle()[1]
        costs = {"hash": pairs * _IN_HASH_TABLE}
        if not self.nested and places <= _MOST_COUNTERS:
            costs["array"] = (
                pairs * (_IN_ARRAY + projecting * _IN_EXACT_SIEVE) + places * _OF_COUNTER
            )
        buckets = self.work.parents * self._width
        # With fewer buckets than this, nearly all of them would be full.
        sifts = self.least_count > 1 and buckets * self.least_count > 2 * self._occurrences
        if buckets <= _MOST_COUNTERS:
            costs["pcy"] = pairs * (_IN_ARRAY + _IN_SIEVE) + buckets * _OF_COUNTER if sifts else inf
        return choose("pairs", **costs)

    @property
    def _pairs(self) -> float:
        return self.work.sizes.pairs * self.work.share if self.work else 0

    @property
    def _occurrences(self) -> float:
        """The pairs with their baskets' weights."""
        assert self.work
        return float(self._pairs * self.work.sizes.weight / self.work.sizes.baskets)

    def _triangle(self) -> tuple[int, int]:
        """The places before the parents' rows, and within them."""
        assert self.work
        before, through = (
            self.work.last_item - one for one in (self.work.last, self.work.first - 1)
        )
        offset = before * (before - 1) // 2
        return offset, max(through * (through - 1) // 2 - offset, 1)

    @property
    def _width(self) -> int:
        """The buckets of each parent."""
        assert self.work
        wanted = min(BUCKETS_PER_FULL_ONE * self._occurrences / self.least_count, _MOST_BUCKETS)
        bits = round(log2(max(wanted / self.work.parents, 1)))
        return 1 << min(bits, self.work.last_item.bit_length())

    def _spread(self) -> Table:
        return self.steps.spread(self.baskets, int(self._pairs))

    def _tails(
        self, baskets: Table, sieve: Table | None = None, width: Any = None, shortest: int = 1
    ) -> Table:
        return self.steps.view(
            "counting/pairs.tails",
            baskets=baskets,
            parents=self.parents,
            nested=self.nested,
            shortest=shortest,
            sieve=sieve,
            width=width,
        )

    def _array(self, counters: int) -> AbstractContextManager[None]:
        assert isinstance(self.steps, Run)
        return self.steps.engine.tuned("perfect_ht_threshold", counters.bit_length() + 1)
