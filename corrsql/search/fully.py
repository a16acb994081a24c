"""Finds the sets in which every subset is correlated (Duan and Street, 2009).

The property is closed downward, so Apriori's join and prune makes the candidates.
"""

import time
from dataclasses import replace

from corrsql.engine import Level, Run, Summary, Table
from corrsql.measures import Scoring
from corrsql.mining.census import Census
from corrsql.mining.given import words_a_row
from corrsql.mining.limits import MAX_ITEMSETS, too_many
from corrsql.search.correlated import Sets
from corrsql.search.pairs import Pairs, PairSearch
from corrsql.search.ranking import Ranking

# Each of these sets is counted from its items' own words, which costs more than a mined one.
MAX_FULLY_CORRELATED = 1_000_000
# With no threshold, the pair in this place sets it.
PLACE_OF_THRESHOLD = 100
_REMEDIES = "Raise threshold or min_count, set max_len"
JOINS_PER_CANDIDATE = 20


def find_fully_correlated(
    run: Run,
    census: Census,
    ranking: Ranking,
    summary: Summary,
    *,
    max_len: int | None,
    maximal: bool,
) -> Sets:
    started = time.perf_counter()
    pairs = _pairs(run, census, ranking)
    rated = ranking.rate(run, run.view("search/full/pairs", tables=pairs.tables))
    if ranking.threshold is None:
        floors = run.table("search/full/thresholds", rated=rated, place=PLACE_OF_THRESHOLD)
        _tell_threshold(run, floors, ranking, summary)
    else:
        floors = ranking.first_floors(run, census)
    levels = [
        run.table("search/full/correlated_pairs", rated=rated, floors=floors, items=pairs.items)
    ]
    passes = [Level(2, "lists", None, levels[0].rows, time.perf_counter() - started)]

    counter = None
    while len(levels) + 1 != max_len:
        started, length = time.perf_counter(), len(levels) + 2
        candidates = _candidates(run, levels, ranking.limit)
        if not candidates.rows:
            break
        run.progress(f"Level {length}: {candidates.rows:,} candidates")
        counter = counter or _Counter(run, census, pairs, candidates, ranking)
        rated = ranking.rate(run, counter.count(candidates, length))
        levels.append(
            run.table("search/full/correlated", rated=rated, floors=floors, length=length)
        )
        seconds = time.perf_counter() - started
        passes.append(Level(length, "words", candidates.rows, levels[-1].rows, seconds))

    itemsets = [
        run.view(
            "search/full/itemsets",
            level=level,
            longer=longer if maximal else None,
            length=length,
            items=pairs.items,
        )
        for length, (level, longer) in enumerate(zip(levels, [*levels[1:], None], strict=True), 2)
    ]
    return Sets(pairs.encoded, run.view("engine/union", tables=itemsets), passes)


def _pairs(run: Run, census: Census, ranking: Ranking) -> Pairs:
    given, measure = ranking.threshold is not None, ranking.scoring.ranked_by
    # The user's own measure is written for itemsets, and has no bounds: every pair is counted.
    scoring = Scoring.for_rules(sort=measure.name if measure else "count", cc=ranking.scoring.cc)
    wanted = replace(
        ranking,
        scoring=scoring,
        top=None if given else PLACE_OF_THRESHOLD,
        limit=max(ranking.limit, MAX_ITEMSETS),
    )
    return PairSearch(run, census, wanted, one_sided=not given).candidates()


def _tell_threshold(run: Run, floors: Table, ranking: Ranking, summary: Summary) -> None:
    if not floors.rows:
        return
    found = run.row("search/full/threshold_range", floors=floors)
    lowest, highest = sorted(map(ranking.score_of, (found.lowest, found.highest)))
    pair = f"{PLACE_OF_THRESHOLD}th best positive pair"
    if found.too_few:
        pair += ", or of the last where there are fewer"
    if lowest == highest:
        summary.parameters["threshold"] = lowest
        summary.notes.append(f"No threshold was given: {lowest:.6g} is the score of the {pair}.")
    else:
        summary.notes.append(
            f"No threshold was given: each group's is the score of its {pair}, from {lowest:.6g} "
            f"to {highest:.6g}."
        )


def _candidates(run: Run, levels: list[Table], limit: int) -> Table:
    length = len(levels) + 2
    joins = run.row("mining/tree/level_facts", nodes=levels[-1]).candidates
    if joins > limit * JOINS_PER_CANDIDATE:
        raise too_many("joins", joins, limit * JOINS_PER_CANDIDATE, length, _REMEDIES)
    candidates = run.table(
        "mining/classic/candidates", large=levels[-1], length=length, leaders=None, prune=True
    )
    total = candidates.rows + sum(level.rows for level in levels)
    if total > limit:
        raise too_many("itemsets to test", total, limit, length, _REMEDIES)
    return candidates


class _Counter:
    """Counts candidates by their items' baskets, packed as bits."""

    def __init__(
        self, run: Run, census: Census, pairs: Pairs, triples: Table, ranking: Ranking
    ) -> None:
        self._run, self._groups, self._items = run, census.groups, pairs.items
        self._with_unions = "any_count" in ranking.guide.scoring.needs
        baskets = run.table(
            "search/full/baskets",
            baskets=pairs.baskets,
            candidates=triples,
            items=pairs.encoded.items.rows,
            with_unions=self._with_unions,
        )
        self._width = words_a_row(baskets.rows // census.groups.rows)
        self._words = run.table("mining/words/pack", baskets=baskets, width=self._width)

    def count(self, candidates: Table, length: int) -> Table:
        return self._run.view(
            "search/full/count",
            candidates=candidates,
            length=length,
            words=self._words,
            width=self._width,
            with_unions=self._with_unions,
            items=self._items,
            groups=self._groups,
        )
