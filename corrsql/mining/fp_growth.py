"""FP-growth on bit masks: the miner for many baskets of few items, and for their closed sets."""

from typing import Any, NamedTuple

from corrsql.engine import Run, Table
from corrsql.engine.symbols import pick
from corrsql.mining.tree import BYTES_AN_ITEMSET, Generation, Tree
from corrsql.transactions.basket_masks import BasketMasks

_STEP = "mining/fp_growth/level"
_BYTES_A_ROW = 50
# DuckDB projects on one core only, unless the pruned rows are stored first.
_ROWS_WORTH_STORING = 20_000


class _Layout(NamedTuple):
    places: Table
    lookup: Table
    # The most items that a group has, and the words that they take.
    most_items: Any
    width: int


class FpGrowth:
    def __init__(self, tree: Tree, masks: BasketMasks, most_items: Any) -> None:
        self._tree, self._baskets = tree, masks.baskets
        lookup = tree.steps.table("transactions/basket_masks.lookup", width=masks.width)
        self._layout = _Layout(masks.places, lookup, most_items, masks.width)

    def item_counts(self) -> Table:
        counted = self._counted(self._of_roots(), closed=False)
        return self._tree.steps.view(f"{_STEP}.item_counts", counted=counted)

    def grow(self, singles: Generation) -> None:
        tree = self._tree
        leads = pick(tree.anchors, f"item IN (SELECT item FROM {tree.anchors})", "TRUE")
        tree.steps.strategy(
            lambda run: self._by_levels(run, singles, self._of_roots(), leads),
            lambda: self._by_recursion(singles, leads),
        )

    def _of_roots(self) -> Table:
        steps, baskets = self._tree.steps, self._baskets
        step = f"{_STEP}.of_roots"
        view = steps.view(step, baskets=steps.spread(baskets), width=self._layout.width)
        return Table(view.sql, baskets.rows, (baskets,))

    def _by_levels(self, run: Run, level: Generation, baskets: Table, leads: str = "TRUE") -> None:
        """Grow all that lies below `level`, from its parents' projections."""
        tree, layout, closed = self._tree, self._layout, self._tree.only_closed
        if not tree.grows(level):
            return
        tree.spend(level, level.candidates)
        load = baskets.rows * layout.most_items * _BYTES_A_ROW
        if tree.is_large(run, load):
            load = run.scalar(f"{_STEP}.load", baskets=baskets, width=layout.width) * _BYTES_A_ROW
        slices = tree.slices(run, level, load)
        for number in range(slices):
            pruned = (run.table if baskets.rows > _ROWS_WORTH_STORING else run.view)(
                f"{_STEP}.prune",
                nodes=level.nodes,
                baskets=run.spread(baskets),
                layout=layout,
                closed=closed,
                maximal=tree.only_maximal,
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
                maximal=tree.only_maximal,
                leads=leads,
                most_nodes=tree.limit.max_itemsets,
                most_candidates=tree.most_candidates,
                most_rows=tree.effort * (BYTES_AN_ITEMSET // _BYTES_A_ROW),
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
