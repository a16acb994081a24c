"""Finds a level from basket lists, and gives each of its nodes the baskets that can extend it."""

from typing import Any, NamedTuple

from corrsql.engine import Table
from corrsql.mining.tree import Generation, Tree

BUCKETS_PER_FULL_ONE = 5
_FEWEST_BUCKETS, _MOST_EXACT_BUCKETS, _MOST_BUCKETS = 2**10, 2**22, 2**22
_FEWEST_PAIRS_AN_EXACT_BUCKET = 4
# Dropping the unpaired items from every list costs a pass, which fewer than this would not repay.
_MOST_PAIRED = 0.8


class Projected(NamedTuple):
    level: Generation
    # The baskets of the level's parents, unless it will not grow.
    baskets: Table | None
    # Whether they hold only the items of the level's nodes.
    exact: bool


def project(tree: Tree, level: Generation, baskets: Table, sizes: Any) -> Projected:
    """The level below `level`, whose parents have these baskets."""
    least_count = tree.encoded.census.least_count
    occurrences = sizes.pairs * sizes.weight / sizes.baskets
    buckets = max(int(BUCKETS_PER_FULL_ONE * occurrences / least_count), _FEWEST_BUCKETS)
    stride = tree.encoded.items.rows + 1
    affordable = max(2 * buckets, sizes.pairs / _FEWEST_PAIRS_AN_EXACT_BUCKET)
    step = _Projection(
        tree, level, tree.run.spread(baskets, sizes.pairs), weighted=sizes.heaviest > 1
    )
    if level.depth == 1 and stride**2 <= min(affordable, _MOST_EXACT_BUCKETS):
        return step.by_exact_buckets(stride)
    buckets = min(buckets, _MOST_BUCKETS)
    # With fewer buckets than this, nearly all of them would be full.
    sift = least_count > 1 and buckets * least_count > 2 * occurrences
    return step.by_hashed_buckets(buckets, sift=sift)


class _Projection:
    def __init__(self, tree: Tree, level: Generation, baskets: Table, *, weighted: bool) -> None:
        self._tree, self._run, self._level = tree, tree.run, level
        self._lists = baskets
        nested = level.depth > 1
        self._settings: dict[str, Any] = {
            "least_count": tree.encoded.census.least_count,
            "weighted": weighted,
            "nested": nested,
            "nodes": level.nodes if nested else None,
            "leaders": None if nested else tree.encoded.leaders,
        }

    def by_exact_buckets(self, stride: int) -> Projected:
        """A bucket for each pair: one pass counts the level, and a second serves the next."""
        run = self._run
        self._settings |= {"buckets": stride**2, "stride": stride}
        below = self._extend(self._count_buckets("mining/packed/pair_counts"))
        if not self._tree.grows(below):
            return Projected(below, None, exact=True)
        full = run.table("mining/packed/growing_pairs", **self._settings | {"nodes": below.nodes})
        if run.row("mining/packed/paired_items", full=full).items < _MOST_PAIRED * stride:
            self._lists = run.view("mining/packed/paired", baskets=self._lists, full=full)
        self._settings["shortest"] = 2
        return Projected(below, self._projections(full), exact=True)

    def by_hashed_buckets(self, buckets: int, *, sift: bool) -> Projected:
        """Pairs share buckets: one pass rules most out, and the rest are counted once projected."""
        run = self._run
        self._settings["buckets"] = buckets
        full = self._count_buckets("mining/packed/full_buckets") if sift else None
        projections = self._projections(full)
        counted = run.view(
            "mining/packed/list_counts", baskets=run.spread(projections), **self._settings
        )
        return Projected(self._extend(counted), projections, exact=False)

    def _extend(self, counted: Table) -> Generation:
        return self._tree.extend(self._level, counted, "lists", self._level.candidates)

    def _tails(self) -> Table:
        return self._run.view("mining/packed/tails", baskets=self._lists, **self._settings)

    def _count_buckets(self, template: str) -> Table:
        bits = self._settings["buckets"].bit_length() + 1
        with self._run.engine.tuned("perfect_ht_threshold", bits):
            return self._run.table(template, tails=self._tails(), **self._settings)

    def _projections(self, full: Table | None) -> Table:
        return self._run.table(
            "mining/packed/projections", tails=self._tails(), full=full, **self._settings
        )
