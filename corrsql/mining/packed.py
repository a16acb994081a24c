"""The tuned path: AprioriTid with its table packed into words of bits.

Dense data is packed as it stands. Sparse data would leave those words nearly empty, so its pairs
are found from the baskets' lists, and each first item's own baskets are packed apart.
"""

from math import ceil

from corrsql.engine import Table
from corrsql.mining.tree import Generation, Tree

_WORD = 63
_WIDEST = 16
# Measured costs, in nanoseconds.
_COST_OF_WORD, _COST_OF_PAIR = 5, 90
# Below this many baskets of a barely frequent itemset to the word, deeper levels do better sparse.
_LEAST_BITS_A_WORD = 0.2
_BUCKETS_PER_FULL_ONE = 6
_FEWEST_BUCKETS, _MOST_BUCKETS = 2**10, 2**22
_CANDIDATES_A_STEP = 20_000_000
_WORK_WORTH_A_LOOK_AHEAD = 20_000_000
_SHARE_OF_MEMORY_A_LEVEL, _MOST_BYTES_A_LEVEL = 1 / 16, 2**29


class PackedMiner:
    def __init__(self, tree: Tree) -> None:
        self._tree, self._run = tree, tree.run
        self._least_count = tree.encoded.census.least_count
        self._width = 1
        self._budget = min(
            self._run.engine.memory() * _SHARE_OF_MEMORY_A_LEVEL, _MOST_BYTES_A_LEVEL
        )

    def grow(self, baskets: Table) -> None:
        encoded = self._tree.encoded
        facts = self._run.row("mining/packed/basket_facts", baskets=baskets)
        groups = max(encoded.roots.rows, 1)
        words = ceil(facts.baskets / groups / _WORD)
        candidates = encoded.items.rows**2 / groups / 2
        if (
            candidates * words * _COST_OF_WORD <= facts.pairs * _COST_OF_PAIR
            and self._least_count * groups * _WORD >= _LEAST_BITS_A_WORD * facts.baskets
        ):
            self._grow_dense(baskets, words)
        else:
            self._grow_sparse(baskets, facts.pairs)

    def _grow_dense(self, baskets: Table, words: int) -> None:
        self._width = max(1, min(_WIDEST, words // 4))
        packed = self._pack(self._run.view("mining/packed/whole_baskets", baskets=baskets))
        level = self._tree.start(self._count(packed), "words")
        self._descend(level, "mining/packed/label", packed)

    def _grow_sparse(self, baskets: Table, pairs: int) -> None:
        tree, run = self._tree, self._run
        spread = run.spread(baskets)
        first = tree.start(run.view("mining/packed/item_counts", baskets=spread), "lists")
        if not (first.candidates and tree.reaches(2)):
            return
        tree.look_ahead(first)
        wanted = _BUCKETS_PER_FULL_ONE * pairs // self._least_count
        buckets = min(max(wanted, _FEWEST_BUCKETS), _MOST_BUCKETS)
        tails = run.view(
            "mining/packed/tails", baskets=spread, buckets=buckets, leaders=tree.encoded.leaders
        )
        full = None
        # With fewer buckets than this, nearly all of them would be full.
        if buckets * self._least_count > 2 * pairs and self._least_count > 1:
            with run.engine.tuned("perfect_ht_threshold", buckets.bit_length() + 1):
                full = run.table(
                    "mining/packed/full_buckets",
                    tails=tails,
                    buckets=buckets,
                    least_count=self._least_count,
                    weighted=tree.encoded.census.lines.weighted or tree.encoded.items.rows < _WORD,
                )
        projections = run.table(
            "mining/packed/projections", tails=tails, full=full, buckets=buckets
        )
        packed = self._pack(run.spread(projections))
        run.drop(projections)
        level = tree.extend(first, self._count(packed), "lists", first.candidates)
        self._descend(level, "mining/packed/label", packed)

    def _pack(self, baskets: Table) -> Table:
        return self._run.table("mining/packed/pack", baskets=baskets, width=self._width)

    def _count(self, packed: Table) -> Table:
        return self._run.view(
            "mining/packed/count_packed",
            words=packed,
            width=self._width,
            least_count=self._least_count,
        )

    def _descend(self, level: Generation, step: str, above: Table, chunks: float = 0) -> None:
        """Grow all that lies below `level`, whose words `step` makes from those `above`.

        A level too large for memory is taken in slices, each down to its leaves before the next.
        """
        tree, run = self._tree, self._run
        if not (level.candidates and tree.reaches(level.depth + 1)):
            return
        chunks = chunks or above.rows / level.nodes.rows
        if level.candidates * chunks * self._width > _WORK_WORTH_A_LOOK_AHEAD:
            tree.look_ahead(level)
        slices = ceil(level.growing * chunks * (self._width + 4) * 8 / self._budget)
        for number in range(slices):
            nodes = run.view(
                "mining/packed/growing", nodes=level.nodes, slices=slices, slice=number
            )
            words = run.table(
                step, nodes=nodes, words=above, parents=above, siblings=above, width=self._width
            )
            if words.rows:
                self._join(level, words, level.candidates // slices, slices)
            run.drop(words)

    def _join(self, level: Generation, words: Table, candidates: int, parts: int) -> None:
        tree, run = self._tree, self._run
        slices = max(1, ceil(candidates / _CANDIDATES_A_STEP))
        for number in range(slices):
            counted = run.view(
                "mining/packed/count_joins",
                left=run.spread(words),
                words=words,
                width=self._width,
                least_count=self._least_count,
                leaders=tree.encoded.leaders if level.depth == 1 else None,
                slices=slices,
                slice=number,
            )
            below = tree.extend(level, counted, "words", candidates // slices)
            chunks = words.rows * parts / level.growing
            self._descend(below, "mining/packed/intersect", words, chunks)
