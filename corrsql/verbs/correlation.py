"""The verbs that search by a measure of correlation."""

from typing import Any

from corrsql.api.result import Result, result_of
from corrsql.arguments import Names, one_of, optional_whole_number, side_items, whole_number
from corrsql.engine import Output, Run, Summary
from corrsql.finishing.emptiness import why_nothing_is_frequent
from corrsql.finishing.ranking import Finish, finish_itemsets, finish_rules
from corrsql.measures import Measures, Scoring
from corrsql.mining.census import Census, Threshold
from corrsql.mining.encoding import Focus
from corrsql.mining.limits import MAX_ITEMSETS
from corrsql.mining.rules import Sides
from corrsql.search.correlated import Sets, best_sets, find_correlated
from corrsql.search.fully import MAX_FULLY_CORRELATED, find_fully_correlated
from corrsql.search.pairs import PairSearch
from corrsql.search.ranking import DEFAULT_TOP, Ranking
from corrsql.transactions.taxonomy import Levels
from corrsql.verbs.base import Verbs

DIRECTIONS = ("positive", "negative")


class CorrelationVerbs(Verbs):
    def pairs(
        self,
        measure: Measures = "likelihood_ratio",
        *,
        top: int | None = DEFAULT_TOP,
        threshold: float | None = None,
        min_count: int | None = None,
        direction: str = "positive",
        lhs: Any = None,
        rhs: Any = None,
        per_item: int | None = None,
        measures: Measures = None,
        cc: float | None = None,
        alpha: float | None = None,
        correction: str | None = None,
        stratify: Names = None,
        by: Names = None,
        taxonomy: object = None,
        level: Levels = None,
        value: Names = None,
        max_itemsets: int = MAX_ITEMSETS,
    ) -> Result:
        """The best pairs by `measure`, with no support to guess.

        Positive pairs meet more often than expected, and `threshold` is a floor. Negative ones
        meet less often or never, come most negative first, and `threshold` is a ceiling. `lhs`
        and `rhs` list the items allowed on that side. `per_item` keeps each left side's best
        partners. `threshold` and `per_item` replace the default `top`. `alpha` keeps only the
        significant pairs. `stratify`, `by`, `taxonomy`, `level` and `value` are those of `rules`.
        """
        negative = one_of("direction", direction, DIRECTIONS) == "negative"
        scoring = Scoring.for_rules(
            measures, measure, cc, alpha=alpha, correction=correction, negative=negative
        )
        ranking = Ranking.chosen(scoring, top, threshold, max_itemsets, per_item)
        min_count = optional_whole_number("min_count", min_count, least=0)
        lhs, rhs = side_items(lhs), side_items(rhs)

        with self._engine.run() as run:
            least = Threshold(min_count=min_count or 1)
            census = self._census(run, least, by, taxonomy, level, value, stratify)
            if not negative and not scoring.significance:
                scoring.warn_of_coincidences(census.least_count)
            summary = census.summary(
                ranking.parameters
                | {"min_count": min_count, "direction": DIRECTIONS[negative]}
                | {"lhs": lhs and list(map(str, lhs)), "rhs": rhs and list(map(str, rhs))}
            )
            sides = Sides(census.find(run, lhs), census.find(run, rhs))
            search = PairSearch(run, census, ranking, sides, strangers=negative and not min_count)
            found, names = search.best(summary)
            if not found.rows:
                summary.notes.append(_why_no_pairs(summary))
            output = finish_rules(run, census, found, names, Finish("pairs", scoring), summary)
        return result_of(self._engine, output)

    def correlated(
        self,
        measure: Measures = "likelihood_ratio",
        *,
        top: int | None = DEFAULT_TOP,
        threshold: float | None = None,
        min_count: int = 3,
        max_len: int | None = 4,
        measures: Measures = None,
        cc: float | None = None,
        by: Names = None,
        taxonomy: object = None,
        level: Levels = None,
        value: Names = None,
        max_itemsets: int = MAX_ITEMSETS,
    ) -> Result:
        """The best itemsets of two or more items by `measure`.

        `threshold` replaces the default `top`. Long itemsets that are seen once or twice score
        well by any measure that compares with chance, hence `min_count` and `max_len`.
        """
        max_len = optional_whole_number("max_len", max_len, least=2)
        scoring = Scoring.for_itemsets(measures, measure, cc, max_len=max_len, expected=True)
        ranking = Ranking.chosen(scoring, top, threshold, max_itemsets)
        least = Threshold(min_count=whole_number("min_count", min_count))

        with self._engine.run() as run:
            census = self._census(run, least, by, taxonomy, level, value)
            scoring.warn_of_coincidences(census.least_count)
            summary = census.summary(ranking.parameters | least.parameters | {"max_len": max_len})
            found = find_correlated(run, census, ranking, max_len)
            output = _finish_sets(run, "correlated", census, found, ranking, summary)
        return result_of(self._engine, output)

    def fully_correlated(
        self,
        measure: Measures = "likelihood_ratio",
        *,
        threshold: float | None = None,
        min_count: int = 3,
        maximal: bool = True,
        top: int | None = None,
        max_len: int | None = None,
        measures: Measures = None,
        cc: float | None = None,
        by: Names = None,
        taxonomy: object = None,
        level: Levels = None,
        value: Names = None,
        max_itemsets: int = MAX_FULLY_CORRELATED,
    ) -> Result:
        """The itemsets whose every subset of two or more items scores at least `threshold`.

        With no threshold, the 100th best pair's score is taken. A set is `maximal` when no item
        can be added to it.
        """
        max_len = optional_whole_number("max_len", max_len, least=2)
        scoring = Scoring.for_itemsets(measures, measure, cc, max_len=max_len, expected=True)
        ranking = Ranking.chosen(scoring, top, threshold, max_itemsets)
        least = Threshold(min_count=whole_number("min_count", min_count))

        with self._engine.run() as run:
            census = self._census(run, least, by, taxonomy, level, value)
            scoring.warn_of_coincidences(census.least_count)
            summary = census.summary(
                ranking.parameters | least.parameters | {"max_len": max_len, "maximal": maximal}
            )
            found = find_fully_correlated(
                run, census, ranking, summary, max_len=max_len, maximal=maximal
            )
            output = _finish_sets(run, "fully_correlated", census, found, ranking, summary)
        return result_of(self._engine, output)


def _finish_sets(
    run: Run, kind: str, census: Census, found: Sets, ranking: Ranking, summary: Summary
) -> Output:
    best = best_sets(run, found, ranking)
    summary.levels = best.levels
    summary.notes += ranking.notes(run, best.table, census.grouped)
    if not best.table.rows and ranking.threshold is not None:
        summary.notes.append(
            f"No itemset that is in {census.least_count:,} baskets reaches the threshold. Leave "
            "threshold out to see the best scores, or lower min_count."
        )
    elif not best.table.rows and kind == "correlated":
        summary.notes.append(why_nothing_is_frequent(run, census, Focus(), 2))
    elif not best.table.rows:
        summary.notes.append(
            f"No two items meet in {census.least_count:,} baskets, and more often than expected. "
            "Lower min_count."
        )
    return finish_itemsets(run, best.encoded, best.table, Finish(kind, ranking.scoring), summary)


def _why_no_pairs(summary: Summary) -> str:
    given = summary.parameters
    often = "more" if given["direction"] == "positive" else "less"
    limits = [name for name in ("threshold", "alpha", "min_count", "lhs", "rhs") if name in given]
    if limits:
        return (
            f"No pair that meets {often} often than expected is left. Loosen {' or '.join(limits)}."
        )
    return f"No two items meet {often} often than expected. Is `basket` the right column?"
