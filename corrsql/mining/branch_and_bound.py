"""Finds the best itemsets by branch and bound, on the miner's prefix tree.

Quick trials at high least counts find a floor, and so the least count that the winners can have.
"""

from dataclasses import replace
from itertools import count
from typing import Any

from corrsql.engine import Run, Table
from corrsql.engine.strategies import choose
from corrsql.engine.symbols import both, case, pick, unless
from corrsql.measures import GENERAL
from corrsql.measures.margins import with_margins
from corrsql.measures.ranking import Ranking
from corrsql.mining.bounds import Floors
from corrsql.mining.itemsets import Itemsets, mine
from corrsql.mining.limits import Limit
from corrsql.mining.miners import grow
from corrsql.mining.tree import Goal, Tree
from corrsql.transactions.ancestors import without_relatives
from corrsql.transactions.encoding import encode
from corrsql.transactions.frequencies import Transactions

_REMEDIES = "Raise min_count or threshold, lower max_len or top"
# The first trial's least count is that of the item in this place, and each next one's is lower.
_ITEMS_IN_FIRST_TRIAL, _STEP_BETWEEN_TRIALS = 100, 4
# A trial at nearly the exact search's least counts would cost as much as it does.
_LEAST_SAVING = 1.5
_BEAM_PER_ROW_WANTED, _NARROWEST_BEAM = 20, 1000
_JOINS_PER_ITEMSET = 8
_FIXED_DIVISORS, _LONGEST_IN_FIXED_TRIAL = (2, 6), 4
_STEP = "mining/branch_and_bound"


def find_correlated(
    transactions: Transactions, ranking: Ranking, min_len: Any, max_len: Any
) -> Itemsets:
    """The itemsets of at least `min_len` items that are wanted, and some that are not."""
    steps, floors = transactions.steps, Floors(transactions, ranking)
    goal = Goal(Limit(steps, ranking.most, _REMEDIES), max_len, min_len=min_len)
    found = steps.strategy(
        lambda run: _adaptive(run, transactions, ranking, goal, floors),
        lambda: _fixed(transactions, ranking, goal, floors),
    )
    return _long_enough(found, min_len)


def _long_enough(found: Itemsets, min_len: Any) -> Itemsets:
    return Itemsets(
        found.encoding.steps.table(f"{_STEP}.long_enough", itemsets=found.table, min_len=min_len),
        *found[1:],
    )


def _trial_groups(
    transactions: Transactions, exact: Table, items: int, divisor: int, *, only_higher: bool = False
) -> Table:
    return transactions.steps.table(
        f"{_STEP}.trial_groups",
        groups=exact,
        frequencies=transactions.frequencies,
        items=items,
        divisor=divisor,
        only_higher=only_higher,
    )


def _fixed(transactions: Transactions, ranking: Ranking, goal: Goal, floors: Floors) -> Itemsets:
    """Two trials, and a bound on all that starts with each item."""
    steps = transactions.steps
    is_general = case(lambda name: name in GENERAL, ranking.scoring.sort)

    def search(groups: Table, max_len: Any, length: Any) -> Itemsets:
        encoding = encode(transactions.with_groups(groups), form="lists")
        gathered = encoding.gather()

        def bounded() -> Table:
            items = steps.table(
                f"{_STEP}.with_rarest", items=encoding.items, counts=gathered.counts
            )
            ideals = steps.view(
                f"{_STEP}.ideals_by_rarest", items=items, ladder=floors.ideals(length)
            )
            return steps.table(
                f"{_STEP}.bounded_items",
                items=items,
                ideals=ranking.rate(ideals),
                floors=floors.table,
            )

        items = steps.branch(both(floors.known, is_general), bounded, encoding.items)
        return mine(
            replace(encoding, items=items), replace(goal, max_len=max_len), gathered=gathered
        )

    def trial(divisor: int) -> Table:
        exact = floors.least_counts(length)
        groups = _trial_groups(
            transactions, exact, _ITEMS_IN_FIRST_TRIAL, divisor=divisor, only_higher=True
        )
        longest = _LONGEST_IN_FIXED_TRIAL
        short = pick(both(goal.max_len, unless(goal.max_len > longest)), goal.max_len, longest)
        return ranking.rate(
            with_margins(_long_enough(search(groups, short, short), goal.min_len), ranking.scoring)
        )

    length = pick(goal.max_len, goal.max_len, steps.count(transactions.frequencies))
    worth_it = both(ranking.prunes, ranking.has_a_last_place)
    for divisor in _FIXED_DIVISORS:
        floors.raise_to(steps.branch(worth_it, lambda: trial(divisor)), worth_it)  # noqa: B023
    return search(floors.least_counts(length), goal.max_len, length)


def _adaptive(
    run: Run, transactions: Transactions, ranking: Ranking, goal: Goal, floors: Floors
) -> Itemsets:
    """Trials with a beam for as long as they save work, and a bound on each node."""
    if not ranking.prunes:
        return mine(encode(transactions, form="lists"), goal)

    def search(groups: Table, beam: int | None) -> _BoundedSearch:
        return _BoundedSearch(run, transactions.with_groups(groups), ranking, goal, floors, beam)

    length = goal.max_len or max(transactions.totals.items, 2)
    exact = floors.least_counts(length)
    if ranking.has_a_last_place:
        # Narrow trials are for tests: on small data the usual ones would find everything at once.
        narrow = choose("trials", usual=0, narrow=1) == "narrow"
        beam = max(_BEAM_PER_ROW_WANTED * ranking.top, _NARROWEST_BEAM) // (50 if narrow else 1)
        items = _ITEMS_IN_FIRST_TRIAL // (16 if narrow else 1)
        for number in count():
            groups = _trial_groups(transactions, exact, items, divisor=_STEP_BETWEEN_TRIALS**number)
            if number and run.scalar(f"{_STEP}.saving", trial=groups, exact=exact) < _LEAST_SAVING:
                break
            run.progress("Finding a score to beat")
            trial = search(groups, beam)
            found, exact = trial.grow(), floors.least_counts(length)
            if trial.complete and run.scalar(f"{_STEP}.saving", trial=groups, exact=exact) <= 1:
                return found
    return search(exact, None).grow()


class _BoundedSearch:
    """One search at fixed least counts. With a `beam` it is quick, but may miss some sets."""

    def __init__(
        self,
        run: Run,
        transactions: Transactions,
        ranking: Ranking,
        goal: Goal,
        floors: Floors,
        beam: int | None,
    ) -> None:
        # Whether the beam has cut nothing.
        self.complete = True
        self._run, self._rate, self._ranking = run, ranking.rate, ranking
        self._goal, self._floors, self._beam = goal, floors, beam
        self._encoding = encode(transactions, form="lists")
        self._unrelated = without_relatives(self._encoding)
        # The nodes last kept at each depth: the miner goes down one slice of a level at a time.
        self._above: dict[int, Table] = {}
        # Itemsets that reach the floor for sure, and those that may. Only a bond can be in doubt.
        self._sure: list[Table] = []
        self._possible: list[Table] = []
        self._joins = 0

    def grow(self) -> Itemsets:
        run = self._run
        gathered = grow(Tree(self._encoding, replace(self._goal, prune=self._prune), carry=False))
        none = self._rate(run.view(f"{_STEP}.survivors", nodes=self._above[1]))
        found = self._reaching(run.union(*(self._possible or self._sure or [none])))
        return Itemsets(found, self._encoding, gathered)

    def _prune(self, depth: int, nodes: Table) -> Table:
        run, encoding = self._run, self._encoding
        room = self._goal.max_len and self._goal.max_len - depth
        if self._unrelated:
            nodes = self._unrelated(depth, nodes)
        if depth == 1:
            groups = encoding.transactions.groups
            kept = run.table(f"{_STEP}.singles", nodes=nodes, items=encoding.items, groups=groups)
        elif room == 0:
            self._collect(
                depth, run.view(f"{_STEP}.grown", nodes=nodes, above=self._above[depth - 1])
            )
            kept = run.table(f"{_STEP}.survivors", nodes=nodes)
            run.drop(nodes)
        else:
            grown = run.table(f"{_STEP}.grown", nodes=nodes, above=self._above[depth - 1])
            self._collect(depth, grown)
            kept = self._survivors(depth, grown, room)
            run.drop(grown)
        self._above[depth] = kept
        return kept

    def _collect(self, depth: int, itemsets: Table) -> None:
        run = self._run
        if depth < self._goal.min_len:
            return
        self._sure.append(self._reaching(self._rate(itemsets)))
        if self._ranking.has_a_last_place:
            spent = self._sure
            self._floors.raise_to(run.union(*spent))
            self._sure = [self._reaching(run.union(*spent))]
            run.drop(*spent)
        if self._ranking.scoring.only_sort().needs("any_count"):
            at_best = run.view(f"{_STEP}.least_union", itemsets=itemsets)
            self._possible.append(self._reaching(self._rate(at_best)))
        found = sum(table.rows for table in self._possible or self._sure)
        self._goal.limit.check(itemsets, found, "itemsets that score well enough", level=depth)

    def _reaching(self, rated: Table) -> Table:
        return self._floors.reached_by(rated, "grp, members, count, corrsql_merit")

    def _survivors(self, depth: int, nodes: Table, room: int | None) -> Table:
        run, limit = self._run, self._goal.limit
        heads = self._promising(nodes, room, None)
        promising = self._promising(nodes, room, heads)
        kept = run.table(f"{_STEP}.survivors", nodes=nodes, promising=promising)
        run.drop(heads, promising)
        if self._beam and kept.rows > self._beam:
            self.complete = False
            kept = run.table(f"{_STEP}.beam", rated=self._rate(kept), width=self._beam)
        self._joins += run.scalar("mining/tree.joins", nodes=kept)
        what = f"candidates that the bounds of {self._ranking.scoring.sort} cannot rule out"
        most = limit.max_itemsets * _JOINS_PER_ITEMSET
        return limit.check(kept, self._joins, what, most=most, level=depth + 1)

    def _promising(self, nodes: Table, room: int | None, heads: Table | None) -> Table:
        bounds = self._run.view(f"{_STEP}.upper_bounds", nodes=nodes, room=room, heads=heads)
        return self._floors.reached_by(self._rate(bounds), "node, parent, count")
