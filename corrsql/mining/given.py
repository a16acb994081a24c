"""Counts itemsets that are given, not searched for."""

from collections.abc import Collection

from corrsql.engine import Run, Table
from corrsql.mining.encoding import Encoded

_BUCKETS = 2**22
_BASKETS_A_WORD_IN_A_ROW, _MOST_WORDS_A_ROW = 1000, 16


def words_a_row(baskets: int) -> int:
    """Wide rows are quicker to join, and slower to plan."""
    return min(1 + baskets // _BASKETS_A_WORD_IN_A_ROW, _MOST_WORDS_A_ROW)


def count_sets(run: Run, encoded: Encoded, baskets: Table, itemsets: Table) -> Table:
    """The itemsets (id, grp, members), all of encoded items, as grp, members, count."""
    wanted = run.table(
        "mining/given/wanted",
        itemsets=itemsets,
        items=encoded.items,
        dictionary=encoded.dictionary,
        sets=encoded.sets,
    )
    baskets = run.spread(baskets)
    projections = run.view(
        "mining/packed/projections",
        tails=run.view("mining/packed/tails", baskets=baskets, buckets=_BUCKETS, leaders=None),
        full=run.table("mining/given/wanted_buckets", wanted=wanted, buckets=_BUCKETS),
        buckets=_BUCKETS,
    )
    return run.table(
        "mining/given/counts",
        itemsets=itemsets,
        wanted=wanted,
        words=run.table("mining/packed/pack", baskets=projections, width=1),
        singles=run.view("mining/packed/item_counts", baskets=baskets),
    )


def with_margins(
    run: Run, encoded: Encoded, itemsets: Table, needs: Collection[str], *, complete: bool = False
) -> Table:
    """The itemsets (grp, members, n, ...) with log_ep, least_count, greatest_count, any_count.

    They are `complete` if every subset of one is among them.
    """
    if not needs:
        return itemsets
    census, form = encoded.census, {"dictionary": encoded.dictionary, "sets": encoded.sets}
    over_all_baskets = {"lines": census.lines.table, "catalogue": encoded.catalogue, **census.shape}
    words = unions = None
    width = words_a_row(census.baskets // census.groups.rows)
    if "any_count" in needs and complete:
        known = run.table("mining/rules/known", itemsets=itemsets, groups=census.groups, **form)
        steps = run.table("mining/rules/steps", known=known, right=None, **form)
        unions = run.view("mining/given/unions", known=known, steps=steps, groups=census.groups)
    elif "any_count" in needs:
        baskets = run.view("mining/given/member_lists", **over_all_baskets)
        words = run.table("mining/packed/pack", baskets=baskets, width=width)
    return run.table(
        "mining/given/margins",
        itemsets=itemsets,
        counts=run.table("mining/encoding/item_counts", **over_all_baskets),
        words=words,
        width=width,
        unions=unions,
        **form,
    )
