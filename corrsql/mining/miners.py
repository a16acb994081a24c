"""Chooses between the two tuned miners, and grows the prefix tree with it."""

from dataclasses import replace
from math import ceil, inf
from typing import Any

from corrsql.engine import Run, Table
from corrsql.engine.strategies import choose
from corrsql.engine.symbols import both, pick, unless
from corrsql.mining.eclat import eclat
from corrsql.mining.fp_growth import FpGrowth
from corrsql.mining.tree import Tree
from corrsql.transactions.basket_masks import PLACES_A_WORD, BasketMasks
from corrsql.transactions.encoding import Gathered, basket_sizes

_STEP = "mining/miners"
# Every word of a mask is a column of every row, so with more than these, lists are the quicker.
_MOST_WORDS = 4
# A macro's masks have one width, and every call pays for planning it.
_WORDS_IN_A_MACRO = 2


def grow(tree: Tree, gathered: Gathered | None = None) -> Gathered:
    """Returns the baskets as lists, which may be a view that only a later step will read."""
    return tree.steps.strategy(
        lambda run: _by_one(run, tree, gathered), lambda: _by_both(tree, gathered)
    )


def _by_one(run: Run, tree: Tree, gathered: Gathered | None) -> Gathered:
    encoding, first_look = tree.encoding, _first_look(tree, _MOST_WORDS)
    most_items, _, may_suit = run.row("engine/rows", table=first_look)
    if not (most_items and _is_chosen(may_suit)):
        return _by_eclat(tree, gathered or encoding.gather())
    run.progress("Gathering baskets")
    masks = _masks(tree, encoding.items, ceil(most_items / PLACES_A_WORD))
    miner = FpGrowth(tree, masks, most_items)
    counts = run.stored(miner.item_counts())
    # Customers are not in the masks, and a shelf keeps lists for the next question.
    if encoding.with_customers or encoding.transactions.source.shelf:
        gathered = gathered or encoding.gather()
    if _is_chosen(run.scalar("engine/rows", table=_second_look(tree, first_look, masks))):
        miner.grow(tree.start(counts, "masks"))
        tree.leaves_inner_sets = not _prunes_exactly(tree)
        return gathered or Gathered(masks.as_lists(run), counts, None)
    if not gathered:
        lists = run.stored(masks.as_lists(run))
        gathered = Gathered(lists, counts, basket_sizes(run, lists, "grp"))
    return _by_eclat(tree, gathered)


def _by_both(tree: Tree, gathered: Gathered | None) -> Gathered:
    """A macro cannot choose its steps by the data. It has both miners, and gives one no baskets."""
    if gathered:
        return _by_eclat(tree, gathered)
    steps, encoding = tree.steps, tree.encoding
    first_look = steps.stored(_first_look(tree, _WORDS_IN_A_MACRO))
    may_suit = pick(encoding.with_customers, "FALSE", f"(SELECT may_suit FROM {first_look})")
    masks = _masks(tree, encoding.items_where(may_suit), _WORDS_IN_A_MACRO)
    second_look = steps.stored(_second_look(tree, first_look, masks))
    suits = pick(encoding.with_customers, "FALSE", f"(SELECT suits FROM {second_look})")
    step = "transactions/encoding.rows_where"
    masks = masks._replace(baskets=steps.table(step, rows=masks.baskets, condition=suits))
    miner = FpGrowth(tree, masks, f"(SELECT most_items FROM {first_look})")
    listed = replace(encoding, items=encoding.items_where(f"NOT {suits}")).gather()

    counts = steps.stored(steps.union(listed.counts, miner.item_counts()))
    singles = tree.start(counts, "lists")
    miner.grow(singles)
    eclat(tree, singles, listed)
    tree.leaves_inner_sets = pick(_prunes_exactly(tree), f"NOT {suits}", True)
    baskets = steps.branch(
        unless(encoding.with_customers),
        lambda: steps.named(steps.union(listed.baskets, masks.as_lists(steps))),
        listed.baskets,
    )
    return Gathered(baskets, counts, None)


def _by_eclat(tree: Tree, gathered: Gathered) -> Gathered:
    eclat(tree, tree.start(gathered.counts, "lists"), gathered)
    return gathered


def _is_chosen(suits: bool) -> bool:
    return choose("miner", eclat=1, fp_growth=0 if suits else inf) == "fp_growth"


def _prunes_exactly(tree: Tree) -> Any:
    """Whether FP-growth leaves just the sets that are asked for."""
    return both(tree.only_closed, tree.goal.kind == "closed")


def _first_look(tree: Tree, words: int) -> Table:
    return tree.steps.view(
        f"{_STEP}.first_look",
        items=tree.encoding.items,
        groups=tree.encoding.transactions.groups,
        closed=tree.only_closed,
        most_places=words * PLACES_A_WORD,
    )


def _second_look(tree: Tree, first_look: Table, masks: BasketMasks) -> Table:
    return tree.steps.view(
        f"{_STEP}.second_look",
        first_look=first_look,
        masks=masks,
        items=tree.encoding.items,
        maximal=tree.only_maximal,
    )


def _masks(tree: Tree, items: Table, width: int) -> BasketMasks:
    steps, encoding = tree.steps, tree.encoding
    masks = BasketMasks.of(steps, encoding.lines, encoding.transactions.shape, items, width)
    return masks._replace(baskets=steps.stored(masks.baskets))
