"""The support of itemsets that are given, not searched for."""

from typing import NamedTuple

from corrsql.engine import Steps, Table
from corrsql.transactions.encoding import Encoding

_BASKETS_A_WORD_IN_A_ROW, _MOST_WORDS_A_ROW = 1000, 16


class Words(NamedTuple):
    """The cover of each item, as sql/counting/words.sql describes."""

    table: Table
    # No item has a higher number.
    last_item: object
    width: int = 1


class Support(NamedTuple):
    # node, items: the sets, and perhaps their prefixes.
    nodes: Table
    # node, chunk, words: the baskets that hold each, without the words that are 0.
    covers: Table
    # node, stratum, count, without the counts of 0.
    counts: Table


def support(
    steps: Steps, sets: Table, words: Words, *, at_once: bool = False, of_any: bool = False
) -> Support:
    """Count `sets`, whose `items` are sorted lists, in each stratum of the words.

    The sets form a prefix tree, rarest item first, and a node's cover is its parent's, intersected
    with that of its last item. `at_once` takes a single step instead, for sets that have a `node`
    and share little; only it takes wide words, and `of_any`: the baskets with any of the items.
    """
    if at_once:
        nodes = sets
        covers = steps.view(
            "counting/support.covers_at_once",
            sets=sets,
            words=words.table,
            width=words.width,
            of_any=of_any,
        )
    else:
        nodes = steps.table("counting/support.prefix_tree", sets=sets, last_item=words.last_item)
        covers = steps.fixpoint(
            steps.view("counting/support.item_covers", words=words.table),
            lambda level, _: steps.view(
                "counting/support.intersect", nodes=nodes, covers=level, words=words.table
            ),
        )
    return Support(
        nodes, covers, steps.view("counting/support.counts", covers=covers, width=words.width)
    )


def words_of(encoding: Encoding, baskets: Table, *, wide: bool = False) -> Words:
    """From basket lists, with each group as a stratum. Wide rows join quicker, and plan slower."""
    steps, groups = encoding.steps, encoding.transactions.groups
    many = steps.peek(lambda _: baskets.rows // groups.rows // _BASKETS_A_WORD_IN_A_ROW) or 0
    width = min(1 + many, _MOST_WORDS_A_ROW) if wide else 1
    table = steps.table("counting/words.pack_lists", baskets=baskets, within="grp", width=width)
    return Words(table, steps.count(encoding.items), width)
