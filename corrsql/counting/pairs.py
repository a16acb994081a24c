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


class Buckets(NamedTuple):
    """A row of `width` buckets for each parent from the `lowest` on. Further ones share rows."""

    lowest: int
    rows: int
    width: int

    @property
    def size(self) -> int:
        return self.rows * self.width


_FIXED_BUCKETS = Buckets(0, 2**12, 2**12)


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
        way = self.steps.peek(lambda _: self._cheapest(projecting))
        tails = self._tails()
        if way == "array":
            assert self.work
            offset, places = self._triangle()
            layout = {"last": self.work.last_item, "offset": offset, "places": places}
            with self._array(places):
                return self._step("count_in_array", tails=tails, **layout), None
        if way == "pcy":
            buckets = self._buckets()
            with self._array(buckets.size):
                sieve = self._step("full_buckets", tails=tails, buckets=buckets)
            tails = self._sifted(sieve, buckets)
        if not (way and projecting):
            return self._step("count", tails=tails), None
        projection = self._step("projection", tails=tails)
        return self._step("count", tails=self.steps.spread(projection), weighted=True), projection

    def project(self, pairs: Table) -> Table:
        """Each parent's projection on its partners in these pairs, where it has two or more."""
        buckets = _FIXED_BUCKETS
        if work := self.work:
            buckets = Buckets(
                work.first, work.last - work.first + 1, 1 << work.last_item.bit_length()
            )
        sieve = self._step("sieve_of", pairs=pairs, buckets=buckets)
        baskets = self.steps.view(
            "counting/pairs.paired", baskets=self._spread(), sieve=sieve, buckets=buckets
        )
        tails = self._sifted(sieve, buckets, baskets=baskets, shortest=2)
        return self._step("projection", tails=tails, shortest=2)

    def _cheapest(self, projecting: bool) -> str:
        pairs, places = self._pairs, self._triangle()[1]
        costs = {"hash": pairs * _IN_HASH_TABLE}
        if not self.nested and places <= _MOST_COUNTERS:
            costs["array"] = (
                pairs * (_IN_ARRAY + projecting * _IN_EXACT_SIEVE) + places * _OF_COUNTER
            )
        buckets = self._buckets().size
        # With fewer buckets than this, nearly all of them would be full.
        sifts = self.least_count > 1 and buckets * self.least_count > 2 * self._occurrences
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

    def _buckets(self) -> Buckets:
        assert self.work
        rows = min(self.work.last - self.work.first + 1, _MOST_BUCKETS)
        wanted = min(BUCKETS_PER_FULL_ONE * self._occurrences / self.least_count, _MOST_BUCKETS)
        bits = min(round(log2(max(wanted / rows, 1))), self.work.last_item.bit_length())
        return Buckets(self.work.first, rows, 1 << bits)

    def _spread(self) -> Table:
        return self.steps.spread(self.baskets, int(self._pairs))

    def _tails(self, **more: Any) -> Table:
        known = {"baskets": self._spread(), "parents": self.parents, "nested": self.nested}
        return self.steps.view("counting/pairs.tails", **known | more)

    def _sifted(self, sieve: Table, buckets: Buckets, **more: Any) -> Table:
        tails = self._tails(sieve=sieve, buckets=buckets, **more)
        return self.steps.view("counting/pairs.sifted", tails=tails, sieve=sieve, buckets=buckets)

    def _step(self, name: str, **more: Any) -> Table:
        # Equal baskets may have been merged into one of greater weight.
        weighted = self.work.sizes.heaviest > 1 if self.work else self.weighted
        known = {"weighted": weighted, "least_count": self.least_count}
        return self.steps.table(f"counting/pairs.{name}", **known | more)

    def _array(self, counters: int) -> AbstractContextManager[None]:
        assert isinstance(self.steps, Run)
        return self.steps.engine.tuned("perfect_ht_threshold", counters.bit_length() + 1)
