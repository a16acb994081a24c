"""Counts itemsets that are given, not searched for."""

from collections.abc import Collection
from typing import Any

from corrsql.engine import Run, Steps, Table
from corrsql.mining.encoding import Encoded

_BUCKETS = 2**22
_BASKETS_A_WORD_IN_A_ROW, _MOST_WORDS_A_ROW = 1000, 16


def words_a_row(baskets: int) -> int:
    """Wide rows are quicker to join, and slower to plan."""
    return min(1 + baskets // _BASKETS_A_WORD_IN_A_ROW, _MOST_WORDS_A_ROW)


def with_unanchored(
    steps: Steps,
    itemsets: Table,
    anchors: Table,
    baskets: Table,
    items: Table,
    form: dict[str, Any],
) -> Table:
    """The itemsets, which all hold an anchor, and what is left of each without its anchors."""
    missing = steps.table("mining/given/unanchored", itemsets=itemsets, anchors=anchors, **form)
    wanted = steps.table("mining/given/wanted", itemsets=missing, items=items, **form)
    projections = steps.view(
        "mining/packed/projections",
        tails=steps.view("mining/packed/tails", baskets=baskets, buckets=_BUCKETS, leaders=None),
        full=steps.table("mining/given/wanted_buckets", wanted=wanted, buckets=_BUCKETS),
        buckets=_BUCKETS,
    )
    counted = steps.table(
        "mining/given/counts",
        itemsets=missing,
        wanted=wanted,
        words=steps.table("mining/words/pack", baskets=projections, width=1),
        singles=steps.view("mining/packed/item_counts", baskets=baskets),
    )
    return steps.view("engine/union", tables=[itemsets, counted])


def unions_by_subsets(steps: Steps, itemsets: Table, groups: Table, form: dict[str, Any]) -> Table:
    """grp, members, any_count, for itemsets whose subsets are all among them."""
    known = steps.table("mining/lattice/known", itemsets=itemsets, groups=groups, **form)
    between = steps.table("mining/lattice/steps", known=known, right=None, **form)
    return steps.table("mining/lattice/unions", known=known, steps=between, groups=groups)


def with_margins(
    run: Run, encoded: Encoded, itemsets: Table, needs: Collection[str], *, complete: bool = False
) -> Table:
    """The itemsets (grp, members, n, ...) with log_ep, least_count, greatest_count, any_count.

    They are `complete` if every subset of one is among them.
    """
    if not needs:
        return itemsets
    census, form = encoded.census, encoded.form
    over_all_baskets = {"lines": census.lines.table, "catalogue": encoded.catalogue, **census.shape}
    words = unions = None
    width = words_a_row(census.baskets // census.groups.rows)
    if "any_count" in needs and complete:
        unions = unions_by_subsets(run, itemsets, census.groups, form)
    elif "any_count" in needs:
        baskets = run.view("mining/given/member_lists", **over_all_baskets)
        words = run.table("mining/words/pack", baskets=baskets, width=width)
    return run.table(
        "mining/given/margins",
        itemsets=itemsets,
        counts=run.table("mining/encoding/item_counts", **over_all_baskets),
        words=words,
        width=width,
        unions=unions,
        **form,
    )
