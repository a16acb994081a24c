"""Keeps an item and its own ancestor out of one itemset."""

from collections.abc import Callable

from corrsql.engine import Table
from corrsql.transactions.encoding import Encoding, Focus
from corrsql.transactions.frequencies import Transactions


def related_items(encoding: Encoding) -> Table | None:
    """The numbers (item, relative) of the related items, or None if there can be none."""
    if not (related := _related(encoding.transactions)):
        return None
    step = "transactions/ancestors.related_items"
    return encoding.steps.table(step, related=related, items=encoding.items)


def without_relatives(encoding: Encoding) -> Callable[[int, Table], Table] | None:
    """What prunes such itemsets from a level of the tree, or None if there can be none."""
    if not (pairs := related_items(encoding)):
        return None
    # The tree grows depth first, so a level's parents are the latest nodes of the level above.
    latest: dict[int, Table] = {}

    def prune(depth: int, nodes: Table) -> Table:
        if depth > 1:
            step = "transactions/ancestors.unrelated_nodes"
            nodes = encoding.steps.table(step, nodes=nodes, parents=latest[depth - 1], pairs=pairs)
        latest[depth] = nodes
        return nodes

    return prune


def requiring(transactions: Transactions, required: Table | None) -> Focus:
    """The search for itemsets that hold the required items, and so none of their relatives."""
    steps, related = transactions.steps, _related(transactions)
    if not (related and required):
        return Focus(required)
    sound = steps.require(
        required, "transactions/ancestors.required_fault", related=related, required=required
    )
    allowed = steps.table(
        "transactions/ancestors.unrelated_names",
        frequencies=transactions.frequencies,
        related=related,
        required=required,
    )
    return Focus(sound, allowed)


def _related(transactions: Transactions) -> Table | None:
    taxonomy = transactions.source.taxonomy
    return taxonomy.related if taxonomy else None
