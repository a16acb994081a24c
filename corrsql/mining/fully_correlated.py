"""Finds the sets in which every subset is correlated, by Apriori's join and prune."""

from dataclasses import replace
from typing import Any

from corrsql.counting.support import support, words_of
from corrsql.engine import Run, Table
from corrsql.engine.symbols import is_given, pick, unless
from corrsql.measures.ranking import Ranking
from corrsql.mining.bounds import Floors
from corrsql.mining.itemsets import Itemsets
from corrsql.mining.limits import Limit
from corrsql.mining.pair_search import PairSearch
from corrsql.mining.rules import Sides
from corrsql.mining.tree import Passes
from corrsql.notes import Note
from corrsql.parameters import MAX_ITEMSETS
from corrsql.transactions.frequencies import Transactions

# With no threshold, the pair in this place sets it.
_PLACE_OF_THRESHOLD = 100
_JOINS_PER_CANDIDATE = 20
_STEP = "mining/fully_correlated"


def find_fully_correlated(
    transactions: Transactions, ranking: Ranking, max_len: Any, maximal: Any
) -> Itemsets:
    steps, passes = transactions.steps, Passes()
    limit = Limit(steps, ranking.most, "Raise threshold or min_count, set max_len")
    search, floors, pairs = _correlated_pairs(transactions, ranking)
    steps.tell(lambda run: passes.add(run, 2, "lists", None, pairs.rows))
    encoding, gathered = search.encoding, search.gathered
    counts = steps.table(
        "measures/margins.item_counts",
        items=encoding.items,
        counts=gathered.counts,
        catalogue=encoding.catalogue,
    )
    with_unions = ranking.scoring.only_sort().needs("any_count")
    shortest = pick(with_unions, 1, 3)
    baskets = steps.table(
        "counting/support.restricted", baskets=gathered.baskets, sets=pairs, shortest=shortest
    )
    words = words_of(encoding, baskets, wide=True)

    def longer(level: Table, made: int) -> Table:
        level = steps.view(f"{_STEP}.growing", level=level, max_len=max_len)
        joins, most = (
            steps.scalar("mining/tree.joins", nodes=level),
            ranking.most * _JOINS_PER_CANDIDATE,
        )
        if steps.peek(lambda _: not joins):
            return steps.view("mining/branch_and_bound.survivors", nodes=level)
        joined = steps.view(
            "mining/apriori.join", p=limit.check(level, joins, "joins", most=most), q=level
        )
        pruned = steps.view("mining/apriori.prune", candidates=joined, large=level)
        candidates = steps.table(f"{_STEP}.as_sets", candidates=pruned)
        amount = steps.count(candidates) + made + steps.count(pairs)
        sets = steps.stored(limit.check(candidates, amount, "itemsets to test"))
        counted = support(steps, sets, words, at_once=True).counts
        frequent = steps.table(
            f"{_STEP}.frequent", sets=sets, counts=counted, groups=transactions.groups
        )
        unions = pick(with_unions, support(steps, sets, words, at_once=True, of_any=True).counts)
        margins = steps.view(
            "measures/margins.margins", itemsets=frequent, counts=counts, key="item", by_node=unions
        )
        kept = floors.reached_by(
            ranking.rate(margins), "node, parent, grp, items, count", exactly=True
        )
        steps.tell(lambda run: passes.add(run, passes.length + 1, "words", sets.rows, kept.rows))
        return kept

    levels = steps.fixpoint(pairs, longer)
    table = steps.table(f"{_STEP}.itemsets", levels=levels, items=encoding.items, maximal=maximal)
    return Itemsets(table, encoding, gathered)


def _correlated_pairs(
    transactions: Transactions, ranking: Ranking
) -> tuple[PairSearch, Floors, Table]:
    """The search that found them, the thresholds in force, and the first level."""
    steps, has_threshold = transactions.steps, is_given(ranking.threshold)

    def rate(tables: Table) -> Table:
        return ranking.rate(steps.view(f"{_STEP}.as_itemsets", tables=tables))

    most = pick(ranking.most > MAX_ITEMSETS, ranking.most, MAX_ITEMSETS)
    wanted = replace(ranking, top=pick(has_threshold, None, _PLACE_OF_THRESHOLD), most=most)
    search = PairSearch(
        Sides(transactions), wanted, rate, one_sided=unless(has_threshold), form="lists"
    )
    rated, floors = steps.named(rate(search.tables())), Floors(transactions, ranking)

    def found_thresholds() -> Table:
        thresholds = steps.table(f"{_STEP}.thresholds", rated=rated, place=_PLACE_OF_THRESHOLD)
        steps.tell(lambda run: _tell_threshold(run, thresholds, ranking))
        return thresholds

    floors.table = steps.branch(unless(has_threshold), found_thresholds, floors.table)
    pairs = floors.reached_by(rated, "grp, lhs, rhs, count", exactly=True)
    return (
        search,
        floors,
        steps.table(f"{_STEP}.first_level", pairs=pairs, items=search.encoding.items),
    )


def _tell_threshold(run: Run, floors: Table, ranking: Ranking) -> list[Note]:
    if not floors.rows:
        return []
    found = run.row(f"{_STEP}.threshold_range", floors=floors)
    lowest, highest = sorted(map(ranking.score_of, (found.lowest, found.highest)))
    if lowest == highest:
        run.report(threshold=lowest)
    facts = {"place": _PLACE_OF_THRESHOLD, "too_few": bool(found.too_few)}
    return [
        Note(
            "threshold" if lowest == highest else "thresholds",
            lowest=lowest,
            highest=highest,
            **facts,
        )
    ]
