"""The itemsets whose every subset is correlated."""

from dataclasses import replace

from corrsql import parameters
from corrsql.engine import Output, Steps
from corrsql.measures import Scoring
from corrsql.measures.ranking import Ranking
from corrsql.mining.fully_correlated import find_fully_correlated
from corrsql.plans.correlated import UNREACHED
from corrsql.plans.finishing import finish_itemsets
from corrsql.transactions.frequencies import count_transactions
from corrsql.transactions.lines import Lines

_NO_PAIRS = "No two items meet in {:,} baskets, and more often than expected. Lower min_count."


def plan(steps: Steps, lines: Lines, given: parameters.FullyCorrelated) -> Output:
    scoring = Scoring.for_itemsets(given.measures, given.measure, given.cc, expected=True)
    steps.report(measure=scoring.checked(steps, given.max_len).sort)
    ranking = Ranking(steps, scoring, given.top, most=given.max_itemsets)

    transactions = count_transactions(steps, lines, given.min_count)
    steps.tell(lambda _: scoring.warn_of_coincidences(transactions.least_count))
    wanted = replace(ranking, threshold=given.threshold)
    found = find_fully_correlated(transactions, wanted, given.max_len, given.maximal)
    why_none = _NO_PAIRS if given.threshold is None else UNREACHED
    steps.tell(lambda _: None if found.table.rows else [why_none.format(given.min_count)])
    return finish_itemsets("fully_correlated", found, ranking)
