"""Chooses between the two tuned miners, and grows the prefix tree with it."""

from dataclasses import replace
from math import inf
from typing import Any

from corrsql.engine import Run
from corrsql.engine.strategies import choose
from corrsql.engine.symbols import pick
from corrsql.mining.eclat import eclat
from corrsql.mining.fp_growth import MOST_WORDS, FpGrowth
from corrsql.mining.tree import Tree
from corrsql.transactions.basket_masks import PLACES_A_WORD
from corrsql.transactions.encoding import Gathered

_STEP = "mining/miners"


def grow(tree: Tree, gathered: Gathered | None = None) -> Gathered:
    """Returns the baskets as lists, which may be a view that only a later step will read."""
    return tree.steps.strategy(
        lambda run: _by_one(run, tree, gathered), lambda: _by_both(tree, gathered)
    )


def _costs(tree: Tree) -> dict[str, Any]:
    encoding = tree.encoding
    return {
        "items": encoding.items,
        "groups": encoding.transactions.groups,
        "closed": tree.only_closed,
        "most_places": MOST_WORDS * PLACES_A_WORD,
    }


def _by_one(run: Run, tree: Tree, gathered: Gathered | None) -> Gathered:
    encoding = tree.encoding
    size, suits = run.row(f"{_STEP}.choice", **_costs(tree))
    costs = {"fp_growth": 0 if suits else inf} if size else {}
    if choose("miner", eclat=1, **costs) == "eclat":
        gathered = gathered or encoding.gather()
        eclat(tree, tree.start(gathered.counts, "lists"), gathered)
        return gathered
    run.progress("Gathering baskets")
    miner = FpGrowth(tree, encoding.items, size)
    counts = run.stored(miner.item_counts())
    miner.grow(tree.start(counts, "masks"))
    tree.may_be_within_others = not (tree.only_closed and tree.goal.kind == "closed")
    if encoding.with_customers or encoding.transactions.source.shelf:
        gathered = gathered or encoding.gather()
    return gathered or Gathered(miner.masks.as_lists(run), counts, None)


def _by_both(tree: Tree, gathered: Gathered | None) -> Gathered:
    """A macro cannot choose its steps by the data. It has both miners, and gives one no items."""
    steps, encoding = tree.steps, tree.encoding
    if gathered:
        eclat(tree, tree.start(gathered.counts, "lists"), gathered)
        return gathered
    choice = steps.table(f"{_STEP}.choice", **_costs(tree))
    suits = pick(encoding.with_customers, "FALSE", f"(SELECT suits FROM {choice})")
    size = f"(SELECT size FROM {choice})"
    miner = FpGrowth(tree, encoding.items_where(suits), size)
    listed = replace(encoding, items=encoding.items_where(f"NOT {suits}")).gather()
    counts = steps.stored(
        steps.union(listed.counts, steps.view(f"{_STEP}.counts", counted=miner.item_counts()))
    )
    singles = tree.start(counts, "lists")
    miner.grow(singles)
    eclat(tree, singles, listed)
    tree.may_be_within_others = pick(
        tree.only_closed, pick(tree.goal.kind == "closed", f"NOT {suits}", True), True
    )
    baskets = pick(
        encoding.with_customers,
        listed.baskets,
        steps.named(steps.union(listed.baskets, miner.masks.as_lists(steps))),
    )
    return Gathered(baskets, counts, None)
