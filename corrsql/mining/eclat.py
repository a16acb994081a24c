"""Eclat on tid bitsets, behind a projection: the miner for any number of items.

Dense data is packed as it stands. Sparse data would leave the bitsets nearly empty, so its pairs
are counted first, and each item gets its own baskets, cut down to its frequent partners.
"""

from math import ceil, inf, log
from typing import Any, NamedTuple

from corrsql.counting.pairs import BUCKETS_PER_FULL_ONE, PairCounter, Work
from corrsql.engine import Ability, Run, Table, macros
from corrsql.engine.strategies import choose
from corrsql.engine.symbols import both, pick, unless
from corrsql.mining.forecast import itemsets_led
from corrsql.mining.tree import BYTES_AN_ITEMSET, Generation, Tree
from corrsql.transactions.encoding import Gathered, basket_sizes

# Measured costs in nanoseconds: to join two bitsets, and to project one pair of a list's items.
_COST_OF_JOIN, _COST_OF_BIT, _COST_OF_PAIR, _COST_OF_BUCKET = 80, 0.2, 90, 300
# To pack a line once more, as each unit of each octal digit of its weight demands.
_COST_OF_COPY, _MEAN_DIGIT = 60, 3.5
# The statements of one more projection, however little they do.
_COST_OF_STEP = 40_000_000
# Where a barely frequent itemset fills less of a bitset than this, deep levels repay a projection.
_LEAST_FILL = 0.003
# Items go together more than independent ones would, and not every candidate is frequent.
_CANDIDATES_A_FORECAST = 3
# A forecast's time grows with the groups that it looks at, and the lengths that it tells apart.
_GROUPS_FORECAST = _LONGEST_FORECAST = 5
_PAIRS_WORTH_A_LOOK_AHEAD = 20_000_000
_BITS_TO_SPARE, _SHORT_BITSET = 2**28, 2**10
_BASKETS_WORTH_MERGING = 2000
# An infrequent pair that shared a full bucket is packed too, and only then thrown away.
_LINES_TO_A_STRAY = 20
# Between statements, progress is shown and the limit is checked.
_NODES_A_STATEMENT = 1_000_000
# A recursion joins a level of so few nodes on one core, so if it is this heavy it is joined apart.
_FEW_NODES, _HEAVY_BYTES = 4096, 2**25
# Against the limit, a candidate with a shorter bitset counts for less, and one with a longer for no
# more, so that no search is refused for the number of its baskets.
_BYTES_OF_A_WHOLE_CANDIDATE = 256

# A macro's bitsets have one of these lengths, and enough planes for the heaviest basket.
_FIXED_SIZES, _FIXED_PLANES = [2**power for power in range(8, 30, 3)], 14
# The buckets of each item there. Each group has its own items, so groups make many more rows.
_FIXED_WIDTH, _FIXED_WIDTH_IN_GROUPS = 2**12, 2**9
# Equal baskets merge, so on dense data even those without weights are heavy.
_PLANES_UNWEIGHTED = 3
# The pairs that each allowed itemset lets a macro count.
_PAIRS_AN_ITEMSET = 200


class Join(NamedTuple):
    """The join of one level's nodes with their siblings, or one of its `slices`."""

    nodes: Table
    bitsets: Table
    planes: int
    depth: int
    # How many of the first level's nodes may lead an itemset, if not all.
    anchors: int | None = None
    slices: int = 1
    slice: int = 0


def eclat(tree: Tree, singles: Generation, gathered: Gathered) -> None:
    tree.steps.strategy(
        lambda run: _Adaptive(run, tree).grow(singles, gathered.baskets, gathered.sizes),
        lambda: _fixed(tree, singles, gathered.baskets),
    )


def _pair_counter(tree: Tree, level: Generation, baskets: Table, sizes: Any) -> PairCounter:
    transactions, nested = tree.encoding.transactions, level.depth > 1
    last = tree.encoding.sizes.anchors if sizes and tree.anchors and not nested else level.span[1]
    return PairCounter(
        tree.steps,
        baskets,
        level.nodes if nested else tree.anchors,
        transactions.least_count,
        transactions.shape.weighted,
        sizes and Work(sizes, level.span[0] + 1, max(last, 1), tree.encoding.items.rows),
        nested,
    )


def _planes(sizes: Any) -> int:
    """Each plane adds to the cost of every join, so the last one simply repeats light weights."""
    return 1 + max(ceil(log(sizes.weight / (2 * sizes.baskets + 5000), 8)), 0)


def _fixed(tree: Tree, singles: Generation, baskets: Table) -> None:
    """Count the pairs, project, and grow all the longer sets in one recursion."""
    steps, limit, effort = tree.steps, tree.limit.max_itemsets, tree.effort
    load = steps.scalar("mining/eclat/level.pair_load", baskets=baskets)
    few = tree.check(
        tree.look_ahead(singles, baskets), load, "pairs to count", effort * _PAIRS_AN_ITEMSET
    )
    pairs = tree.extend(singles, _pair_counter(tree, singles, few, None).count()[0], "lists", 0)

    reaches = pick(tree.goal.max_len, f"{tree.deepest} > 2", "TRUE")
    growing = steps.named(steps.view("mining/tree.growing", nodes=pairs.nodes, reaches=reaches))
    most = effort * (BYTES_AN_ITEMSET // macros("mining/eclat/bitsets").row_bytes)
    joins = steps.scalar("mining/tree.joins", nodes=growing)
    growing = tree.check(tree.look_ahead(pairs, growing), joins, "candidates", most)
    width = pick(tree.encoding.transactions.grouped, _FIXED_WIDTH_IN_GROUPS, _FIXED_WIDTH)
    projection = _pair_counter(tree, singles, baskets, None).project(growing, width)

    def grown(planes: int) -> Table:
        bitsets = steps.view(
            "mining/eclat/pack",
            baskets=projection,
            nodes=pairs.nodes,
            planes=planes,
            sizes=_FIXED_SIZES,
            uneven=True,
        )
        return steps.table(
            "mining/eclat/recursion",
            join=Join(pairs.nodes, bitsets, planes, depth=2),
            tree=tree,
            look_ahead=both(tree.of_all, unless(tree.goal.max_len)),
            most_bytes=effort * BYTES_AN_ITEMSET,
            most_nodes=limit,
            top_heavy=None,
        )

    weighted = tree.encoding.transactions.shape.weighted
    light = steps.branch(unless(weighted), lambda: grown(_PLANES_UNWEIGHTED))
    tree.add_grown(steps.branch(weighted, lambda: grown(_FIXED_PLANES), light))


class _Adaptive:
    """Projects for as long as that is cheaper than packing, and takes large levels in slices."""

    def __init__(self, run: Run, tree: Tree) -> None:
        self._run, self._tree = run, tree
        # Of the bitsets that were last packed: their planes, and the most bytes that a node takes.
        self._planes = self._bytes = 1

    def grow(self, level: Generation, baskets: Table, sizes: Any, strays: int = 0) -> None:
        """Grow all that lies below `level`, from its parents' baskets."""
        tree, run = self._tree, self._run
        # A projection is empty where no two siblings share a basket.
        if not (tree.grows(level) and sizes.parents):
            return
        if choose("tree", **self._costs(level, sizes)) == "pack":
            if level.depth == 1:
                merged = baskets.rows > _BASKETS_WORTH_MERGING
                baskets = run.view("mining/eclat/level.of_roots", baskets=baskets)
                if merged:
                    baskets = run.table("counting/pairs.projection", tails=baskets)
                    sizes = basket_sizes(run, baskets, "parent")
            self._descend(level, self._pack(level, baskets, sizes, level.nodes.rows + strays))
            return
        if sizes.pairs > _PAIRS_WORTH_A_LOOK_AHEAD:
            tree.look_ahead(level, baskets)
        counter = _pair_counter(tree, level, baskets, sizes)
        counted, loose = counter.count(projecting=tree.reaches(level.depth + 2))
        below = tree.extend(level, counted, "lists", level.candidates)
        if tree.grows(below):
            projection = loose or counter.project(
                run.view("mining/tree.growing", nodes=below.nodes)
            )
            sizes = basket_sizes(run, projection, "parent")
            self.grow(below, projection, sizes, sizes.lines // _LINES_TO_A_STRAY if loose else 0)
            run.drop(projection)

    def _costs(self, level: Generation, sizes: Any) -> dict[str, float]:
        transactions = self._tree.encoding.transactions
        # Weights cost a projection nothing, and a bitset a string for each digit of theirs.
        weight = sizes.weight / sizes.baskets if transactions.shape.weighted else 1
        planes = 1 if _planes(sizes) == 1 else 1 + log(weight, 8)
        copies = weight if planes == 1 else min(weight, _MEAN_DIGIT * planes)
        least_baskets = max(transactions.least_count / weight, 1)
        baskets = sizes.baskets / sizes.parents
        if level.depth == 1 and least_baskets < _LEAST_FILL * baskets:
            return {"pack": inf, "project": 0}
        # The lower the least count, the more buckets there are to clear, and to miss in the cache.
        pair = _COST_OF_PAIR + _COST_OF_BUCKET * BUCKETS_PER_FULL_ONE / least_baskets
        join = _COST_OF_JOIN * planes + _COST_OF_BIT * baskets * copies
        # Only the parents that have two children or more are packed.
        lines = sizes.lines * min(level.candidates / sizes.parents, 1)
        pack = level.candidates * join + lines * (copies - 1) * _COST_OF_COPY
        project = sizes.pairs * pair + _COST_OF_STEP
        if level.depth == 1 and self._tree.reaches(3) and pack <= project:
            pack += self._deep_candidates(level) * _COST_OF_BIT * baskets * copies
        return {"pack": pack, "project": project}

    def _deep_candidates(self, singles: Generation) -> float:
        """The likely candidates, each by the share of its bitset that a projection would save."""
        step, deepest = "mining/eclat/level.supports", self._tree.deepest
        groups = self._run.rows(step, nodes=singles.nodes, roots=singles.parents)
        sample, saved = groups[:: len(groups) // _GROUPS_FORECAST + 1], 0.0
        longest = deepest if deepest and deepest <= _LONGEST_FORECAST else None
        for least, supports in sample:
            last_first = supports[::-1]
            led = zip(itemsets_led(last_first, least, longest), last_first, strict=True)
            saved += sum(itemsets * (1 - support) for itemsets, support in led)
        return _CANDIDATES_A_FORECAST * saved * len(groups) / len(sample)

    def _pack(self, level: Generation, baskets: Table, sizes: Any, strings: int) -> Table:
        self._planes = _planes(sizes)
        in_last_plane = sizes.most_weight / 8 ** (self._planes - 1)
        longest = min(sizes.most_weight, max(7 * sizes.most_baskets, in_last_plane))
        lengths = [ceil(longest / 8) * 8]
        while strings * lengths[0] > _BITS_TO_SPARE and lengths[0] > _SHORT_BITSET:
            lengths.insert(0, lengths[0] // 64 * 8)
        self._bytes = self._planes * lengths[-1] // 8 + macros("mining/eclat/bitsets").row_bytes
        uneven = len(lengths) > 1 or self._planes > 1 or sizes.parents > 1
        return self._run.table(
            "mining/eclat/pack",
            baskets=baskets,
            nodes=level.nodes,
            planes=self._planes,
            sizes=lengths,
            uneven=uneven,
        )

    def _descend(self, level: Generation, bitsets: Table) -> None:
        """Grow all that lies below `level`, from its bitsets."""
        tree, run = self._tree, self._run
        if not tree.grows(level):
            return
        anchors = tree.encoding.sizes.anchors if tree.anchors and level.depth == 1 else None
        load = level.candidates * self._bytes
        if load > _HEAVY_BYTES or tree.is_large(run, load):
            load = run.scalar(
                "mining/eclat/level.load", nodes=level.nodes, bitsets=bitsets, planes=self._planes
            )
        tree.spend(level, min(level.candidates, load / _BYTES_OF_A_WHOLE_CANDIDATE))
        needed, heavy = tree.slices(run, level, load), load > _HEAVY_BYTES
        costs = {"levels": 1.0}
        if run.engine.can(Ability.RECURSION) and not tree.goal.prune:
            costs["recursion"] = inf if heavy and level.nodes.rows < _FEW_NODES else 0
        for number in range(needed):
            join = Join(level.nodes, bitsets, self._planes, level.depth, anchors, needed, number)
            if choose("bitsets", **costs) == "levels":
                self._one_level(level, join, run.engine.parts if heavy else 1)
            else:
                self._by_recursion(level, join)

    def _one_level(self, level: Generation, join: Join, parts: int) -> None:
        """Only the nodes that are kept, and will be joined in their turn, get bitsets."""
        tree, run = self._tree, self._run
        counted = run.view("mining/eclat/level.count", join=join, parts=parts)
        below = tree.extend(level, counted, "bitmaps", level.candidates // join.slices)
        if tree.grows(below):
            bitsets = run.table(
                "mining/eclat/level.intersect",
                nodes=below.nodes,
                bitsets=join.bitsets,
                planes=join.planes,
            )
            self._descend(below, bitsets)
            run.drop(bitsets)

    def _by_recursion(self, level: Generation, join: Join) -> None:
        tree, run = self._tree, self._run
        grown = run.table(
            "mining/eclat/recursion",
            join=join,
            tree=tree,
            look_ahead=False,
            top_heavy=(_FEW_NODES, _HEAVY_BYTES),
            most_bytes=tree.most_bytes(run) // 4,
            most_nodes=tree.last_node + _NODES_A_STATEMENT,
        )
        depth, parents, candidates = level.depth, level.nodes, level.candidates // join.slices
        levels = run.rows("mining/eclat/level.grown_levels", grown=grown)
        parked = bool(levels) and levels[-1].parked
        if finished := levels[: len(levels) - parked]:
            # A table with bitsets in it will not be kept.
            step = run.table if parked else run.view
            parents = step("mining/tree.grown_nodes", grown=grown, parked=False)
            tree.tables.append(parents)
        for each in finished:
            tree.last_node += each.survivors
            tree.record(run, each.depth, "bitmaps", candidates, each.survivors, each.clock / 1000)
            depth, candidates = each.depth, each.candidates
        if parked:
            nodes = run.table("mining/tree.grown_nodes", grown=grown, parked=True)
            self._descend(tree.add(nodes, parents, depth + 1, "bitmaps", candidates), grown)
            run.drop(grown)
        elif candidates and tree.reaches(depth + 1):
            tree.record(run, depth + 1, "bitmaps", candidates, 0)
