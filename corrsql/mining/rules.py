"""Splits frequent itemsets into rules, by Agrawal and Srikant's ap-genrules."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Self

from corrsql.counting.support import support, words_of
from corrsql.engine import Run, Table
from corrsql.engine.symbols import both, pick
from corrsql.mining.itemsets import Itemsets, why_nothing_is_frequent
from corrsql.mining.limits import Limit
from corrsql.notes import Note
from corrsql.transactions.encoding import Focus
from corrsql.transactions.frequencies import Transactions
from corrsql.transactions.sequels import side

_REMEDIES = "Raise min_confidence, min_support or min_count, set max_len or max_rhs"


@dataclass(frozen=True)
class Sides:
    """The items allowed on each side, as tables with `name`. None allows all."""

    transactions: Transactions
    left: Table | None = None
    right: Table | None = None

    @classmethod
    def of(cls, transactions: Transactions, lhs: Any, rhs: Any) -> Self:
        if unpaired := transactions.source.unpaired:
            of = partial(side, transactions.steps, unpaired, transactions.frequencies)
            return cls(transactions, of(lhs, later=False), of(rhs, later=True))
        return cls(transactions, transactions.find(lhs), transactions.find(rhs))

    @classmethod
    def known_of(cls, transactions: Transactions, lhs: Any, rhs: Any) -> Self:
        """The same, where the baskets may lack some of the items."""
        return cls(transactions, *(transactions.find(one, strict=False) for one in (lhs, rhs)))

    @property
    def focus(self) -> Focus:
        """Every rule holds an item of each listed side, so either list can anchor the search."""
        steps, left, right = self.transactions.steps, self.left, self.right
        left_is_shorter = steps.peek(lambda _: left and right and left.rows < right.rows)
        return Focus(
            allowed=steps.branch(both(left, right), lambda: steps.union(left, right)),  # type: ignore[arg-type]
            anchors=pick(both(right, not left_is_shorter), right, left),
        )

    def exclusive_columns(self) -> Table | None:
        """With several item columns, the prefixes of those that have one value a basket."""
        steps, source = self.transactions.steps, self.transactions.source
        prefixes: Table | None = steps.branch(
            source.prefixes,
            lambda: steps.table(
                "mining/pair_search.exclusive",
                lines=self.transactions.lines,
                prefixes=source.prefixes,
                keys=source.keys,
            ),
        )
        return prefixes

    def of_items(self, items: Table, exclusive: Table | None = None) -> Table:
        """The items, with on_lhs, on_rhs and `exclusive`."""
        return self.transactions.steps.view(
            "mining/rules.sides", items=items, left=self.left, right=self.right, exclusive=exclusive
        )


class Lattice:
    """A rule's side is the number of an itemset, which `names` turns into its items."""

    def __init__(self, itemsets: Itemsets, sides: Sides, max_rhs: Any) -> None:
        encoding = self._encoding = itemsets.encoding
        steps = self._steps = encoding.steps
        counted = steps.branch(
            encoding.focus.anchors, lambda: _with_unanchored(itemsets), itemsets.table
        )
        self._groups, (self._sets, self._dictionary) = encoding.transactions.groups, encoding.form
        self._sides, self._max_rhs = sides, max_rhs
        self._lattice = steps.table(
            "mining/lattice.numbered", itemsets=counted, groups=self._groups, sets=self._sets
        )
        self._left, self._right = encoding.itemset(sides.left), encoding.itemset(sides.right)
        self._edges = self._edges_by(self._right)
        names = steps.view(
            "mining/lattice.names",
            lattice=self._lattice,
            sets=self._sets,
            dictionary=self._dictionary,
        )
        self.names = Table(names.sql, self._lattice.rows)

    def rules(self, min_confidence: Any, max_itemsets: Any) -> Table:
        """grp, itemset, lhs, rhs, count, lhs_count, rhs_count, n, lhs_length, rhs_length."""
        steps, limit = self._steps, Limit(self._steps, max_itemsets, _REMEDIES)
        steps.progress("Making rules")
        seeds = self._seeds(min_confidence)
        # While the limit could yet be passed, each level is measured before it is made.
        safe = steps.peek(lambda _: self.names.rows**2 <= max_itemsets)
        if not safe:
            seeds = steps.stored(seeds)
            safe = steps.peek(lambda _: self._moves(seeds, True) <= max_itemsets)

        def following(splits: Table, made: int) -> Table:
            if not safe:
                amount = self._moves(splits, min_confidence == 0) + made
                splits = steps.spread(limit.check(splits, amount, "rules to test"))
            return self._moved(splits, min_confidence)

        splits = steps.fixpoint(seeds, following, at_once=bool(safe))
        return steps.table("mining/rules.tables", splits=splits, groups=self._groups)

    def all_edges(self) -> Table:
        """Those by which any item leaves an itemset, not only one that may stand on the right."""
        edges: Table = self._steps.branch(self._right, lambda: self._edges_by(None), self._edges)
        return edges

    def _edges_by(self, allowed: Table | None) -> Table:
        return self._steps.table(
            "mining/lattice.edges",
            lattice=self._lattice,
            sets=self._sets,
            dictionary=self._dictionary,
            allowed=allowed,
        )

    def side_items(self, rules: Table) -> Table:
        """grp, member, items: the item numbers of these rules' sides."""
        return self._steps.table(
            "mining/lattice.side_items",
            lattice=self._lattice,
            rules=rules,
            items=self._encoding.items,
            sets=self._sets,
            dictionary=self._dictionary,
        )

    def without_redundant(self, rules: Table) -> Table:
        steps = self._steps
        rules = steps.stored(rules)
        kept = steps.table("mining/nonredundant", rules=rules, edges=self.all_edges())
        steps.tell(lambda _: [Note("redundant", rules=rules.rows - kept.rows)])
        return kept

    def why_no_rules(self, run: Run) -> Note:
        seeds = self._seeds(0)
        best = run.scalar(
            "mining/rules.best_confidence", splits=run.union(seeds, self._moved(seeds, 0))
        )
        if best is not None:
            return Note("none_confident", best=best)
        return why_nothing_is_frequent(run, self._encoding.transactions, self._sides.focus, 2)

    def _seeds(self, min_confidence: Any) -> Table:
        return self._steps.view(
            "mining/rules.seeds",
            lattice=self._lattice,
            sets=self._sets,
            left=self._left,
            right=self._right,
            max_rhs=self._max_rhs,
            min_confidence=min_confidence,
        )

    def _moves(self, splits: Table, to_the_end: Any) -> Any:
        return self._steps.scalar(
            "mining/rules.moves", splits=splits, max_rhs=self._max_rhs, to_the_end=to_the_end
        )

    def _moved(self, splits: Table, min_confidence: Any) -> Table:
        return self._steps.view(
            "mining/rules.move",
            splits=splits,
            edges=self._edges,
            max_rhs=self._max_rhs,
            min_confidence=min_confidence,
        )


def _with_unanchored(itemsets: Itemsets) -> Table:
    """The itemsets, which all hold an anchor, and what is left of each without its anchors."""
    found, encoding, gathered = itemsets
    steps = encoding.steps
    unanchored = steps.table(
        "mining/lattice.unanchored",
        itemsets=found,
        anchors=encoding.itemset(encoding.focus.anchors),
        items=encoding.items,
        sets=encoding.form.sets,
        dictionary=encoding.form.dictionary,
    )
    counted = support(steps, unanchored, words_of(encoding, gathered.baskets))
    return steps.view(
        "mining/lattice.with_unanchored",
        itemsets=found,
        unanchored=unanchored,
        nodes=counted.nodes,
        counts=counted.counts,
    )
