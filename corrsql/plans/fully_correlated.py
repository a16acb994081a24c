"""The itemsets whose every subset is correlated."""

from dataclasses import replace

from corrsql import parameters
from corrsql.engine import Output, Steps
from corrsql.measures import Scoring
from corrsql.measures.ranking import Ranking
from corrsql.mining.fully_correlated import find_fully_correlated
from corrsql.notes import Note
from corrsql.plans.finishing import finish_itemsets
from corrsql.transactions.frequencies import count_transactions
from corrsql.transactions.lines import Lines


def plan(steps: Steps, lines: Lines, given: parameters.FullyCorrelated) -> Output:
    scoring = Scoring.for_itemsets(given.measures, given.measure, given.cc, expected=True)
    steps.report(measure=scoring.checked(steps, given.max_len).sort)
    ranking = Ranking(steps, scoring, given.top, most=given.max_itemsets)

    transactions = count_transactions(steps, lines, given.min_count)
    steps.tell(lambda _: scoring.warn_of_coincidences(transactions.least_count))
    wanted = replace(ranking, threshold=given.threshold)
    found = find_fully_correlated(transactions, wanted, given.max_len, given.maximal)
    why_none = "no_frequent_pairs" if given.threshold is None else "threshold_unreached"
    steps.tell(lambda _: None if found.table.rows else [Note(why_none, min_count=given.min_count)])
    return finish_itemsets("fully_correlated", found, ranking)
