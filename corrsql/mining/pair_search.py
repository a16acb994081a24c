"""Finds the 2x2 tables of the pairs that may be wanted, positive or negative.

The commonest items' pairs are few and score well, so a trial on them sets a floor for the others.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import isqrt
from typing import Any

from corrsql.counting.pairs import PairCounter, Work
from corrsql.engine import Run, Table
from corrsql.engine.strategies import choose
from corrsql.engine.symbols import both, pick, unless
from corrsql.measures.ranking import Ranking
from corrsql.mining.bounds import Floors
from corrsql.mining.limits import Limit
from corrsql.mining.rules import Sides
from corrsql.transactions.ancestors import related_items
from corrsql.transactions.encoding import encode

# The trial takes this share of the lines, and so about a quarter of the pairs.
_TRIAL_SHARE, _MOST_ITEMS_IN_TRIAL, _ITEMS_IN_FIXED_TRIAL = 0.5, 2000, 200
_PAIRS_WORTH_A_TRIAL = 300_000
# Beyond this, the rare items' lines are gathered only once they prove to be needed.
_LINES_GATHERED_AT_ONCE = 2_000_000
# Pairs that are scored and dropped at once cost far less than rows that are kept.
_SCORED_PER_ROW_KEPT = 8
_REMEDIES = (
    "Raise min_count, list the items in lhs or rhs, rank by likelihood_ratio with a lower top"
)


@dataclass
class PairSearch:
    sides: Sides
    ranking: Ranking
    # Gives the 2x2 tables their merits.
    rate: Callable[[Table], Table]
    # Whether items that never meet are pairs too; and the item columns whose values then are not.
    disjoint: Any = False
    exclusive: Table | None = None
    # Whether to leave out the pairs on the other side of independence, and to give mirror images.
    one_sided: Any = True
    both_ways: Any = False
    form: Any = "none"
    with_customers: Any = False

    def __post_init__(self) -> None:
        self._transactions = self.sides.transactions
        self._steps = self._transactions.steps
        encoding = encode(self._transactions, self.sides.focus, self.form)
        self.encoding = replace(encoding, with_customers=self.with_customers)
        self._related = related_items(self.encoding)
        self._lowest: int | None = None

    def tables(self) -> Table:
        """grp, lhs, rhs, count, lhs_count, rhs_count, n; each side is one member."""
        return self.beating(self.trial())

    def trial(self) -> Any:
        """The `tables` of the commonest items' pairs, if a trial is worth making."""
        steps, ranking, groups = self._steps, self.ranking, self._transactions.groups
        tried = steps.branch(both(ranking.prunes, ranking.has_a_last_place), self._commonest)
        if steps.strategy(lambda _: tried and self._gathers_at_once(), lambda: True):
            self._gather(1)
        self.tried, self.floors = tried, Floors(self._transactions, ranking)
        self._first = steps.branch(tried, lambda: self._count(tried, groups, None))
        return steps.branch(tried, lambda: self._tables(self._first, groups))

    def beating(self, qualified: Any) -> Table:
        """The `tables` of all pairs that may rank as high as the best of these from the trial."""
        steps, items, negative = self._steps, self.encoding.items, self.ranking.scoring.negative
        tried, first, floors = self.tried, self._first, self.floors
        floors.raise_to(steps.branch(tried, lambda: self.rate(qualified)), tried)

        def promising_bands() -> Table:
            worst = steps.view("mining/pair_search.most_negative", items=items, floors=floors.table)
            return steps.table("mining/pair_search.bands", rated=self.rate(worst))

        bands = steps.branch(both(floors.known, negative), promising_bands)
        groups = floors.least_counts(2, unless(negative))
        parents = steps.table(
            "mining/pair_search.remaining", items=items, groups=groups, tried=tried, bands=bands
        )
        if steps.peek(lambda _: tried and not parents.rows):
            return self._tables(first, groups)
        rest = self._count(parents, groups, bands)
        return steps.named(
            self._tables(steps.branch(tried, lambda: steps.union(first, rest), rest), groups)
        )

    def _commonest(self) -> Table | None:
        def commonest(share: float, at_least: int, at_most: int) -> Table:
            self._steps.progress("Finding a score to beat")
            step = "mining/pair_search.commonest"
            return self._steps.table(
                step, items=self.encoding.items, share=share, at_least=at_least, at_most=at_most
            )

        def adaptive(run: Run) -> Table | None:
            totals, negative = self._transactions.totals, self.ranking.scoring.negative
            pairs = self.encoding.sizes.lines**2 / totals.baskets / 2
            if negative:
                pairs = self.encoding.items.rows * totals.items / 2
            if choose("trial", no=pairs, yes=_PAIRS_WORTH_A_TRIAL) == "no":
                return None
            share, each = (0, 20) if negative else (_TRIAL_SHARE, 3)
            return commonest(share, each * isqrt(self.ranking.top), _MOST_ITEMS_IN_TRIAL)

        fixed = _ITEMS_IN_FIXED_TRIAL
        return self._steps.strategy(adaptive, lambda: commonest(0, fixed, fixed))

    def _gathers_at_once(self) -> bool:
        lines = self.encoding.sizes.lines
        return choose("gather", at_once=lines, as_needed=_LINES_GATHERED_AT_ONCE) == "at_once"

    def _gather(self, lowest: int) -> None:
        self._lowest, self.gathered = lowest, self.encoding.gather(lowest)
        self._items = self._steps.table(
            "mining/pair_search.counted_items",
            items=self.sides.of_items(self.encoding.items, pick(self.disjoint, self.exclusive)),
            counts=self.gathered.counts,
            groups=self._transactions.groups,
        )

    def _work(self, run: Run, parents: Table) -> Work:
        items = self.encoding.items
        span = run.row("counting/pairs.span", items=items, parents=parents)
        if self._lowest is None or span.first < self._lowest:
            self._gather(span.first)
        sizes = self.gathered.sizes
        share = min((span.lines**2 - span.later_lines**2) / sizes.lines**2, 1)
        return Work(sizes, span.first, span.last, max(items.rows, 1), share)

    def _count(self, parents: Table, groups: Table, bands: Table | None) -> Table:
        steps, transactions = self._steps, self._transactions
        work = steps.peek(lambda run: self._work(run, parents))
        baskets, most = self.gathered.baskets, self.ranking.most * _SCORED_PER_ROW_KEPT
        if not (work and work.last_item**2 / 2 <= most):
            amount = steps.scalar(
                "mining/pair_search.most_pairs",
                items=self.encoding.items,
                parents=parents,
                bands=bands,
                baskets=pick(self.disjoint, None, baskets),
            )
            limit = Limit(steps, self.ranking.most, _REMEDIES)
            parents = steps.stored(limit.check(parents, amount, "pairs to score", most=most))
        if groups is not transactions.groups:
            transactions = transactions.with_groups(groups)
        steps.progress("Counting pairs")
        weighted = transactions.shape.weighted
        met, _ = PairCounter(
            steps, baskets, parents, transactions.least_count, weighted, work
        ).count()
        counted: Table = steps.branch(
            self.disjoint,
            lambda: steps.view(
                "mining/pair_search.with_disjoint",
                items=self._items,
                parents=parents,
                met=met,
                bands=bands,
            ),
            met,
        )
        return counted

    def _tables(self, counted: Table, groups: Table) -> Table:
        return self._steps.view(
            "mining/pair_search.tables",
            pairs=counted,
            items=self._items,
            groups=pick(self.disjoint, None, groups),
            related=self._related,
            sign=pick(self.one_sided, pick(self.ranking.scoring.negative, "<", ">")),
            both_ways=self.both_ways,
        )
