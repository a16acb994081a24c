"""FP-growth on bit masks: the miner for many baskets of few items, and for their closed sets."""

from math import ceil
from typing import Any, NamedTuple

from corrsql.engine import Run, Table
from corrsql.engine.symbols import both, pick
from corrsql.mining.tree import Generation, Tree
from corrsql.transactions.basket_masks import PLACES_A_WORD, BasketMasks

_STEP = "mining/fp_growth/level"
# Every word is a column of every row, so with more than these, lists are the quicker.
MOST_WORDS = 4
_BYTES_A_ROW = 50
# One statement prunes and projects on one core only.
_ROWS_WORTH_TWO_STATEMENTS = 20_000


class _Layout(NamedTuple):
    places: Table
    lookup: Table
    # The most places that a group has, and the words that they take.
    size: Any
    width: int


class FpGrowth:
    def __init__(self, tree: Tree, items: Table, size: Any) -> None:
        """Gathers the baskets of these items, of which no group has more than `size`."""
        steps, encoding = tree.steps, tree.encoding
        self._tree = tree
        self._maximal = both(tree.only_closed, tree.goal.kind == "maximal")
        width = steps.peek(lambda _: ceil(size / PLACES_A_WORD)) or MOST_WORDS
        masks = BasketMasks.of(steps, encoding.lines, encoding.transactions.shape, items, width)
        self.masks = masks._replace(baskets=steps.stored(masks.baskets))
        lookup = steps.table("transactions/basket_masks.lookup", width=width)
        self._layout = _Layout(masks.places, lookup, size, width)

    def item_counts(self) -> Table:
        return self._counted(self._of_roots(), closed=False)

    def grow(self, singles: Generation) -> None:
        tree = self._tree
        leads = pick(tree.anchors, f"item IN (SELECT item FROM {tree.anchors})", "TRUE")
        tree.steps.strategy(
            lambda run: self._by_levels(run, singles, self._of_roots(), leads),
            lambda: self._by_recursion(singles, leads),
        )

    def _of_roots(self) -> Table:
        steps, baskets = self._tree.steps, self.masks.baskets
        step = f"{_STEP}.of_roots"
        view = steps.view(step, baskets=steps.spread(baskets), width=self._layout.width)
        return Table(view.sql, baskets.rows, (baskets,))

    def _by_levels(self, run: Run, level: Generation, baskets: Table, leads: str = "TRUE") -> None:
        """Grow all that lies below `level`, from its parents' projections.

        A level too large for memory is made in slices, each down to its leaves before the next.
        """
        tree, layout, closed = self._tree, self._layout, self._tree.only_closed
        if not tree.grows(level):
            return
        tree.spend(level, level.candidates)
        load = baskets.rows * layout.size * _BYTES_A_ROW
        if load > tree.room(run) / 8:
            load = run.scalar(f"{_STEP}.load", baskets=baskets, width=layout.width) * _BYTES_A_ROW
        if load > tree.room(run) / 8 or level.candidates > _ROWS_WORTH_TWO_STATEMENTS * 50:
            tree.look_ahead(level, baskets)
        slices = min(max(ceil(load / tree.room(run)), 1), level.nodes.rows)
        for number in range(slices):
            pruned = (run.table if baskets.rows > _ROWS_WORTH_TWO_STATEMENTS else run.view)(
                f"{_STEP}.prune",
                nodes=level.nodes,
                baskets=run.spread(baskets),
                layout=layout,
                closed=closed,
                maximal=self._maximal,
                leads=f"{leads} AND node % {slices} = {number}" if slices > 1 else leads,
            )
            projection = run.table(
                f"{_STEP}.project",
                nodes=level.nodes,
                pruned=run.spread(pruned),
                layout=layout,
                closed=closed,
            )
            run.drop(pruned)
            counted = self._counted(run.spread(projection), closed)
            below = tree.extend(level, counted, "masks", level.candidates // slices, sifted=True)
            self._by_levels(run, below, projection)
            run.drop(projection)

    def _by_recursion(self, singles: Generation, leads: Any) -> None:
        tree = self._tree
        tree.add_grown(
            tree.steps.table(
                "mining/fp_growth/recursion",
                nodes=singles.nodes,
                baskets=self._of_roots(),
                layout=self._layout,
                tree=tree,
                maximal=self._maximal,
                leads=leads,
                most_nodes=tree.limit.max_itemsets,
                most_work=tree.most_candidates,
            )
        )

    def _counted(self, projection: Table, closed: Any) -> Table:
        return self._tree.steps.view(
            f"{_STEP}.count",
            baskets=projection,
            layout=self._layout,
            least_count=self._tree.encoding.transactions.least_count,
            closed=closed,
        )
