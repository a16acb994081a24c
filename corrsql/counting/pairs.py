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
        way = self.steps.peek(lambda _: self._cheapest(projecting))
        tails = self._tails()
        if way == "array":
            assert self.work
            offset, places = self._triangle()
            layout = {"last": self.work.last_item, "offset": offset, "places": places}
            with self._array(places):
                return self._step("count_in_array", tails=tails, **layout), None
        if way == "pcy":
            assert self.work
            layout = {"first": self.work.first, "rows": self.work.parents, "width": self._width}
            full = self.steps.view(
                "counting/pairs.full_buckets", tails=tails, **layout, **self._known
            )
            with self._array(self.work.parents * self._width):
                sieve = self._step("sieve", pairs=full, width=self._width)
            tails = self._tails(sieve=sieve, width=self._width)
        if not (way and projecting):
            return self._step("count", tails=tails), None
        projection = self._step("projection", tails=tails)
        return self._step("count", tails=self.steps.spread(projection), weighted=True), projection

    def project(self, pairs: Table, width: Any = None) -> Table:
        """Each parent's projection on its partners in these pairs, where it has two or more.

        A macro gives the `width` of a parent's row of buckets, and so lets a few other items in.
        """
        width = 1 << self.work.last_item.bit_length() if self.work else width
        known = {"pairs": pairs, "width": width}
        baskets = self.steps.view("counting/pairs.paired", baskets=self._spread(), **known)
        sieve = self._step("sieve", **known)
        tails = self._tails(baskets=baskets, sieve=sieve, width=width, shortest=2)
        return self._step("projection", tails=tails, shortest=2)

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

    def _tails(self, **more: Any) -> Table:
        known = {"baskets": self._spread(), "parents": self.parents, "nested": self.nested}
        return self.steps.view("counting/pairs.tails", **known | more)

    @property
    def _known(self) -> dict[str, Any]:
        # Equal baskets may have been merged into one of greater weight.
        weighted = self.work.sizes.heaviest > 1 if self.work else self.weighted
        return {"weighted": weighted, "least_count": self.least_count}

    def _step(self, name: str, **more: Any) -> Table:
        return self.steps.table(f"counting/pairs.{name}", **self._known | more)

    def _array(self, counters: int) -> AbstractContextManager[None]:
        assert isinstance(self.steps, Run)
        return self.steps.engine.tuned("perfect_ht_threshold", counters.bit_length() + 1)
