"""Counts itemsets that are given, not searched for."""

from collections.abc import Collection

from corrsql.engine import Run, Table
from corrsql.mining.encoding import Encoded

_BUCKETS = 2**22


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


def with_margins(run: Run, encoded: Encoded, itemsets: Table, needs: Collection[str]) -> Table:
    """The itemsets (grp, members, n, ...) with log_ep, least_count, greatest_count, any_count."""
    if not needs:
        return itemsets
    census = encoded.census
    over_all_baskets = {"lines": census.lines.table, "catalogue": encoded.catalogue, **census.shape}
    words = None
    if "any_count" in needs:
        baskets = run.view("mining/given/member_lists", **over_all_baskets)
        words = run.table("mining/packed/pack", baskets=baskets, width=1)
    return run.table(
        "mining/given/margins",
        itemsets=itemsets,
        counts=run.table("mining/encoding/item_counts", **over_all_baskets),
        words=words,
        dictionary=encoded.dictionary,
        sets=encoded.sets,
    )
