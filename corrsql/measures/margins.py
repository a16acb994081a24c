"""Adds to itemsets what their measures need to know of their items."""

from typing import Any

from corrsql.counting.support import support, words_of
from corrsql.engine import Table
from corrsql.engine.symbols import both, unless
from corrsql.measures.scoring import Scoring
from corrsql.transactions.encoding import Encoding, Focus, Gathered, encode


def with_margins(
    found: tuple[Table, Encoding, Gathered], scoring: Scoring, *, complete: Any = False
) -> Table:
    """The itemsets (grp, members, count) with length and n, and their margins if those are needed.

    They are `complete` if every subset of one is among them.
    """
    itemsets, encoding, gathered = found
    steps, transactions, form = encoding.steps, encoding.transactions, encoding.form
    groups = transactions.groups
    n = steps.peek(lambda _: None if transactions.grouped else transactions.totals.baskets)
    sized = steps.view(
        "measures/margins.sized", itemsets=itemsets, groups=groups, sets=form.sets, n=n
    )

    def of_all_baskets() -> tuple[Table, Table, Table]:
        again = encode(transactions, Focus(allowed=encoding.catalogue), "none")
        whole = again.gather()
        return again.items, whole.counts, whole.baskets

    def unions_by_subsets() -> Table:
        lattice = steps.table(
            "mining/lattice.numbered", itemsets=itemsets, groups=groups, sets=form.sets
        )
        edges = steps.table(
            "mining/lattice.edges", lattice=lattice, sets=form.sets, dictionary=form.dictionary
        )
        return steps.table("mining/lattice.unions", lattice=lattice, edges=edges, groups=groups)

    def margins() -> Table:
        searched = encoding.items, gathered.counts, gathered.baskets
        items, counts, baskets = steps.branch(encoding.focus.required, of_all_baskets, searched)
        counts = steps.table(
            "measures/margins.item_counts", items=items, counts=counts, catalogue=encoding.catalogue
        )
        listed = steps.table(
            "measures/margins.listed", itemsets=sized, sets=form.sets, dictionary=form.dictionary
        )

        def unions_by_words() -> Table:
            sets = steps.view("measures/margins.by_number", itemsets=listed, counts=counts)
            words = words_of(encoding, baskets, wide=True)
            return support(steps, sets, words, at_once=True, of_any=True).counts

        unions = scoring.needs("any_count")
        return steps.table(
            "measures/margins.margins",
            itemsets=listed,
            counts=counts,
            key="member",
            by_node=steps.branch(both(unions, unless(complete)), unions_by_words),
            by_members=steps.branch(both(unions, complete), unions_by_subsets),
        )

    result: Table = steps.branch(scoring.needs(), margins, sized)
    return result
