"""The tuned path: AprioriTid with its table packed into bitmaps.

Dense data is packed as it stands. Sparse data would leave the bitmaps nearly empty, so it is first
projected: each item gets its own baskets, cut down to the partners with which it is frequent.
"""

from math import ceil, sqrt
from typing import Any

from corrsql.engine import Table
from corrsql.mining.projection import BUCKETS_PER_FULL_ONE, project
from corrsql.mining.tree import Generation, Tree

# Measured costs in nanoseconds: to join two bitmaps, and to project one pair of a list's items.
_COST_OF_JOIN, _COST_OF_BIT, _COST_OF_PAIR, _COST_OF_BUCKET = 80, 0.2, 90, 300
# The statements of one more projection, however little they do.
_COST_OF_STEP = 40_000_000
# Where a barely frequent itemset fills less of a bitmap than this, deep levels repay a projection.
_LEAST_FILL = 0.003
_PAIRS_WORTH_A_LOOK_AHEAD = 20_000_000
ROW_BYTES = 100
_BITS_TO_SPARE = 2**28
# An infrequent pair that shared a full bucket is packed too, and only then thrown away.
_LINES_TO_A_STRAY = 20
# Between statements, progress is shown and the limit is checked.
_NODES_A_STATEMENT = 1_000_000
_SHARE_OF_MEMORY_A_LEVEL, _MOST_BYTES_A_LEVEL = 1 / 8, 2**30
# A recursion joins a level of so few nodes on one core, so if it is this heavy it is joined apart.
_FEW_NODES, _HEAVY_BYTES = 4096, 2**25
# The levels from the third on, as a multiple of the third's likely work.
_DEEP_WORK = 2


class PackedMiner:
    def __init__(self, tree: Tree) -> None:
        self._tree, self._run = tree, tree.run
        self._least_count = tree.encoded.census.least_count
        self._planes = 1
        share = int(self._run.engine.memory() * _SHARE_OF_MEMORY_A_LEVEL)
        self._most_bytes = min(share, _MOST_BYTES_A_LEVEL)

    def grow(self, baskets: Table) -> None:
        tree, run = self._tree, self._run
        sizes = run.row("mining/packed/facts", baskets=baskets, parent="grp")
        counted = run.view(
            "mining/packed/item_counts",
            baskets=run.spread(baskets),
            # Where no line was a repeat, the tally is exact already.
            items=tree.encoded.items if sizes.lines == tree.encoded.line_count else None,
        )
        self._grow(tree.start(counted, "lists"), baskets, sizes, exact=True)

    def _grow(self, level: Generation, baskets: Table, sizes: Any, *, exact: bool) -> None:
        """Grow all that lies below `level`, from the baskets of its parents."""
        tree, run = self._tree, self._run
        if not tree.grows(level):
            return
        if self._packing_is_cheaper(level, sizes):
            if level.depth == 1:
                baskets = run.table("mining/packed/whole_baskets", baskets=baskets)
                sizes = self._sizes(baskets)
            strings = level.nodes.rows + (0 if exact else sizes.lines // _LINES_TO_A_STRAY)
            self._descend(level, self._pack(level, baskets, sizes, strings))
            return
        if sizes.pairs > _PAIRS_WORTH_A_LOOK_AHEAD:
            tree.look_ahead(level)
        below = project(tree, level, baskets, sizes)
        if below.baskets:
            self._grow(below.level, below.baskets, self._sizes(below.baskets), exact=below.exact)
            run.drop(below.baskets)

    def _packing_is_cheaper(self, level: Generation, sizes: Any) -> bool:
        bits = sizes.baskets / sizes.parents
        if level.depth == 1 and self._least_count < _LEAST_FILL * bits:
            return False
        # The lower the least count, the more buckets there are to clear, and to miss in the cache.
        pair = _COST_OF_PAIR + _COST_OF_BUCKET * BUCKETS_PER_FULL_ONE / self._least_count
        join = _COST_OF_JOIN + _COST_OF_BIT * bits
        saving = sizes.pairs * pair + _COST_OF_STEP - level.candidates * join
        # There are under n³ / 6 triples of n items, which mostly settles it without a look.
        most_triples = level.candidates * sqrt(2 * level.candidates / sizes.parents) / 3
        deep_levels_matter = 0 <= saving < _DEEP_WORK * most_triples * join
        if level.depth == 1 and self._tree.reaches(3) and deep_levels_matter:
            triples = self._run.row(
                "mining/packed/likely_triples", nodes=level.nodes, roots=level.parents
            )
            saving -= _DEEP_WORK * triples.candidates * join
        return bool(saving >= 0)

    def _sizes(self, baskets: Table) -> Any:
        return self._run.row("mining/packed/facts", baskets=baskets, parent="parent")

    def _pack(self, level: Generation, baskets: Table, sizes: Any, strings: int) -> Table:
        # Each plane adds to the cost of every join, so light weights are simply repeated.
        light = sizes.weight <= 2 * sizes.baskets + 5000
        self._planes = 1 if light else ceil(sizes.heaviest.bit_length() / 3)
        longest = sizes.most_weight if light else min(sizes.most_weight, 7 * sizes.most_baskets)
        lengths = [ceil(longest / 8) * 8]
        while strings * lengths[0] > _BITS_TO_SPARE and lengths[0] > 2**10:
            lengths.insert(0, lengths[0] // 64 * 8)
        return self._run.table(
            "mining/bitmaps/pack",
            baskets=baskets,
            nodes=level.nodes,
            planes=self._planes,
            sizes=lengths,
        )

    def _descend(self, level: Generation, bitmaps: Table) -> None:
        """Grow all that lies below `level`, from its bitmaps.

        A join too large for memory is made in slices, each down to its leaves before the next.
        """
        tree, run = self._tree, self._run
        if not tree.grows(level):
            return
        form = {"nodes": level.nodes, "bitmaps": bitmaps, "planes": self._planes}
        load = run.row("mining/bitmaps/load", row_bytes=ROW_BYTES, **form).bytes
        slices = min(ceil(load / self._most_bytes), level.nodes.rows)
        if load > self._most_bytes / 8:
            tree.look_ahead(level)
        heavy = load > _HEAVY_BYTES
        apart = tree.goal.narrow or run.engine.is_spark or (heavy and level.nodes.rows < _FEW_NODES)
        for number in range(slices):
            join = form | {"depth": level.depth, "leaders": tree.encoded.leaders}
            join |= {"slices": slices, "slice": number}
            if apart:
                self._grow_one_level(level, join | {"parts": run.engine.parts if heavy else 1})
            else:
                self._grow_by_recursion(level, join)

    def _grow_one_level(self, level: Generation, join: dict[str, Any]) -> None:
        """Only the nodes that are kept, and will be joined in their turn, get bitmaps."""
        tree, run = self._tree, self._run
        counted = run.view("mining/bitmaps/count", **join)
        below = tree.extend(level, counted, "bitmaps", level.candidates // join["slices"])
        if tree.grows(below):
            bitmaps = run.table("mining/bitmaps/intersect", **join | {"nodes": below.nodes})
            self._descend(below, bitmaps)
            run.drop(bitmaps)

    def _grow_by_recursion(self, level: Generation, join: dict[str, Any]) -> None:
        tree, run = self._tree, self._run
        grown = run.table(
            "mining/bitmaps/grow",
            deepest=tree.deepest,
            last_node=tree.last_node,
            carry=tree.carry,
            only_closed=tree.only_closed,
            look_ahead=False,
            top_heavy=(_FEW_NODES, _HEAVY_BYTES),
            most_bytes=self._most_bytes // 4,
            most_nodes=tree.last_node + _NODES_A_STATEMENT,
            row_bytes=ROW_BYTES,
            **join,
        )
        if parked := tree.graft(level, grown, level.candidates // join["slices"]):
            self._descend(parked, grown)
            run.drop(grown)
