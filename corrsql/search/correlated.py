"""Finds the best itemsets by branch and bound, on the miner's prefix tree."""

from dataclasses import replace
from itertools import count
from typing import NamedTuple

from corrsql.analysis.lineage import without_relatives
from corrsql.engine import Level, Run, Table
from corrsql.mining.census import Census
from corrsql.mining.encoding import Encoded, basket_lists, encode
from corrsql.mining.given import with_margins
from corrsql.mining.itemsets import mine
from corrsql.mining.limits import too_many
from corrsql.mining.packed import PackedMiner
from corrsql.mining.tree import Goal, Tree
from corrsql.search.ranking import Ranking, with_groups

REMEDIES = "Raise min_count or threshold, lower max_len or top"
# The first trial's least count is that of the item in this place, and each next one's is lower.
_ITEMS_IN_FIRST_TRIAL, _STEP_BETWEEN_TRIALS = 100, 4
# A trial at nearly the exact search's least counts would cost as much as it does.
_LEAST_SAVING = 1.5
_BEAM_PER_ROW_WANTED, _NARROWEST_BEAM = 20, 1000
_JOINS_PER_ITEMSET = 8
_ITEMSET = ("grp", "members", "count")


class Sets(NamedTuple):
    encoded: Encoded
    # grp, members, count.
    table: Table
    levels: list[Level]


def find_correlated(run: Run, census: Census, ranking: Ranking, max_len: int | None) -> Sets:
    """The itemsets that are wanted, and some that are not."""
    goal = Goal("all", max_len, ranking.limit, REMEDIES)
    if not ranking.prunes:
        encoded = encode(run, census, masks=False)
        goal = replace(goal, narrow=without_relatives(run, encoded))
        return Sets(encoded, *mine(run, encoded, basket_lists(run, encoded), goal))

    length = max_len or max(census.items, 2)
    floors = ranking.first_floors(run, census)
    exact = ranking.least_counts(run, census, floors, length)
    if ranking.top and ranking.has_a_last_place:
        starts = run.table("search/sets/start", tally=census.tally, items=_ITEMS_IN_FIRST_TRIAL)
        beam = max(_BEAM_PER_ROW_WANTED * ranking.top, _NARROWEST_BEAM)
        for number in count():
            divisor = _STEP_BETWEEN_TRIALS**number
            trial = run.table(
                "search/sets/trial_groups", groups=exact, starts=starts, divisor=divisor
            )
            if number and _saving(run, trial, exact) < _LEAST_SAVING:
                break
            run.progress("Finding a score to beat")
            search = _BoundedSearch(
                run, with_groups(run, census, trial), ranking, goal, floors, beam
            )
            found, floors = search.grow(), search.floors
            exact = ranking.least_counts(run, census, floors, length)
            if search.complete and _saving(run, trial, exact) <= 1:
                return found
    return _BoundedSearch(run, with_groups(run, census, exact), ranking, goal, floors, None).grow()


def best_sets(run: Run, found: Sets, ranking: Ranking) -> Sets:
    """The itemsets that are wanted, by their exact scores."""
    census = found.encoded.census
    itemsets = run.table("search/sets/sorted", itemsets=found.table)
    # Counting every item again for the scores would cost far more than counting these.
    used = run.table("search/sets/used", catalogue=found.encoded.catalogue, itemsets=itemsets)
    encoded = replace(found.encoded, catalogue=used)
    if ranking.top or ranking.threshold is not None:
        ranking = replace(ranking, scoring=ranking.scoring.only_sort())
        sized = run.view(
            "finishing/sized", itemsets=itemsets, groups=census.groups, n=None, sets=encoded.sets
        )
        counts = with_margins(run, encoded, sized, ranking.scoring.needs)
        itemsets = ranking.best(run, counts, ["members"], census.grouped, keep=_ITEMSET)
    return Sets(encoded, itemsets, found.levels)


def _saving(run: Run, trial: Table, exact: Table) -> float:
    return float(run.row("search/sets/saving", trial=trial, exact=exact).ratio)


class _BoundedSearch:
    """One search at fixed least counts. With a `beam` it is quick, but may miss some sets."""

    def __init__(
        self,
        run: Run,
        census: Census,
        ranking: Ranking,
        goal: Goal,
        floors: Table,
        beam: int | None,
    ) -> None:
        self.floors = floors
        # Whether the beam has cut nothing.
        self.complete = True
        self._run, self._ranking, self._goal, self._beam = run, ranking, goal, beam
        self._encoded = encode(run, census, masks=False)
        self._unrelated = without_relatives(run, self._encoded)
        # The nodes last kept at each depth: the miner goes down one slice of a level at a time.
        self._above: dict[int, Table] = {}
        # Itemsets that reach the floor for sure, and those that may. Only a bond can be in doubt.
        self._sure: list[Table] = []
        self._possible: list[Table] = []
        self._joins = 0

    def grow(self) -> Sets:
        run, encoded = self._run, self._encoded
        tree = Tree(run, encoded, replace(self._goal, narrow=self._narrow), carry=False)
        PackedMiner(tree).grow(basket_lists(run, encoded))
        found = self._possible or self._sure
        if not found:
            found = [self._contenders(run.view("search/sets/leaves", nodes=self._above[1]))]
        rated = run.view("engine/union", tables=found)
        table = run.view("search/sets/contenders", rated=rated, floors=self.floors)
        return Sets(encoded, table, tree.levels)

    def _narrow(self, depth: int, nodes: Table) -> Table:
        run, encoded = self._run, self._encoded
        room = self._goal.max_len and self._goal.max_len - depth
        if self._unrelated:
            nodes = self._unrelated(depth, nodes)
        if depth == 1:
            known = run.table(
                "search/sets/singles",
                nodes=nodes,
                items=encoded.items,
                groups=encoded.census.groups,
            )
        else:
            step = run.view if room == 0 else run.table
            known = step("search/sets/grown", nodes=nodes, above=self._above[depth - 1])
            self._collect(depth, known)
        if room == 0:
            kept = run.table("search/sets/leaves", nodes=nodes)
            run.drop(nodes)
        elif depth == 1:
            kept = known
        else:
            kept = self._survivors(depth, known, room)
            run.drop(known)
        self._above[depth] = kept
        return kept

    def _collect(self, depth: int, itemsets: Table) -> None:
        run, ranking = self._run, self._ranking
        self._sure.append(self._contenders(itemsets))
        if ranking.has_a_last_place:
            rated = run.view("engine/union", tables=self._sure)
            self.floors = ranking.raised_floors(run, self.floors, rated)
            spent = self._sure
            self._sure = [run.table("search/sets/contenders", rated=rated, floors=self.floors)]
            run.drop(*spent)
        if "any_count" in ranking.guide.scoring.needs:
            hopes = run.view("search/sets/least_union", itemsets=itemsets)
            self._possible.append(self._contenders(hopes))
        found = sum(table.rows for table in self._possible or self._sure)
        if found > ranking.limit:
            raise too_many("itemsets that score well enough", found, ranking.limit, depth, REMEDIES)

    def _contenders(self, itemsets: Table) -> Table:
        rated = self._ranking.rate(self._run, itemsets)
        return self._run.table("search/sets/contenders", rated=rated, floors=self.floors)

    def _survivors(self, depth: int, nodes: Table, room: int | None) -> Table:
        run = self._run
        leaders = self._hopeful(nodes, room, None)
        partners = self._hopeful(nodes, room, leaders)
        kept = run.table("search/sets/survivors", nodes=nodes, hopeful=partners)
        if self._beam and kept.rows > self._beam:
            self.complete = False
            kept = run.table(
                "search/sets/beam",
                rated=self._ranking.rate(run, kept),
                columns=list(run.columns(kept)),
                width=self._beam,
            )
        self._joins += run.row("mining/tree/level_facts", nodes=kept).candidates
        limit = self._ranking.limit * _JOINS_PER_ITEMSET
        if self._joins > limit:
            what = f"candidates that the bounds of {self._ranking.scoring.sort} cannot rule out"
            raise too_many(what, self._joins, limit, depth + 1, REMEDIES)
        run.drop(leaders, partners)
        return kept

    def _hopeful(self, nodes: Table, room: int | None, leaders: Table | None) -> Table:
        bounds = self._run.view("search/sets/bounds", nodes=nodes, room=room, leaders=leaders)
        rated = self._ranking.rate(self._run, bounds)
        return self._run.table("search/sets/hopeful", rated=rated, floors=self.floors)
