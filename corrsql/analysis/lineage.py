"""Keeps an item and its own ancestor out of one itemset."""

from collections.abc import Callable
from dataclasses import replace

from corrsql.analysis.enriched import EnrichedSource
from corrsql.engine import Run, Table
from corrsql.errors import InputError
from corrsql.mining.census import Census
from corrsql.mining.encoding import Encoded, Focus


def related_items(run: Run, encoded: Encoded) -> Table | None:
    """The numbers (item, relative) of the related items, or None if there can be none."""
    related = _related(encoded.census)
    if not related:
        return None
    return run.table("transactions/taxonomy/related_items", related=related, items=encoded.items)


def without_relatives(run: Run, encoded: Encoded) -> Callable[[int, Table], Table] | None:
    """A `Goal.narrow` that prunes such itemsets, or None if there can be none."""
    pairs = related_items(run, encoded)
    if not pairs:
        return None
    # The tree grows depth first, so a level's parents are the latest nodes of the level above.
    latest: dict[int, Table] = {}

    def narrow(depth: int, nodes: Table) -> Table:
        if depth > 1:
            nodes = run.table(
                "transactions/taxonomy/unrelated",
                nodes=nodes,
                parents=latest[depth - 1],
                pairs=pairs,
            )
        latest[depth] = nodes
        return nodes

    return narrow


def apart_from_required(run: Run, census: Census, focus: Focus) -> Focus:
    """`focus`, without the relatives of the items that every itemset must hold."""
    related = _related(census)
    if not (related and focus.required):
        return focus
    relatives = run.table("transactions/taxonomy/relatives", related=related, names=focus.required)
    if clash := run.row("transactions/taxonomy/clash", relatives=relatives, names=focus.required):
        raise InputError(
            f"No itemset holds both {clash.name!r} and {clash.relative!r}, since one is the "
            "other's category. Leave one out of contains."
        )
    allowed = run.table("transactions/taxonomy/strangers", tally=census.tally, relatives=relatives)
    return replace(focus, allowed=allowed)


def _related(census: Census) -> Table | None:
    return census.source.related if isinstance(census.source, EnrichedSource) else None
