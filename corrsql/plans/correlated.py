"""The best itemsets by a measure."""

from corrsql import parameters
from corrsql.engine import Output, Run, Steps
from corrsql.engine.symbols import both, is_given, pick, unless
from corrsql.measures import Scoring
from corrsql.measures.ranking import Ranking, best_top
from corrsql.mining.branch_and_bound import find_correlated
from corrsql.mining.constraints import check_lengths
from corrsql.mining.itemsets import why_nothing_is_frequent
from corrsql.plans.finishing import finish_itemsets
from corrsql.transactions.encoding import Focus
from corrsql.transactions.frequencies import count_transactions
from corrsql.transactions.lines import Lines

UNREACHED = (
    "No itemset that is in {:,} baskets reaches the threshold. Leave threshold out to see the best "
    "scores, or lower min_count."
)


def plan(steps: Steps, lines: Lines, given: parameters.Correlated) -> Output:
    scoring = Scoring.for_itemsets(given.measures, given.measure, given.cc, expected=True)
    steps.report(measure=scoring.checked(steps, given.max_len).sort)
    top = best_top(steps, given.top, is_given(given.threshold))
    ranking = Ranking(steps, scoring, top, threshold=given.threshold, most=given.max_itemsets)

    check_lengths(steps, given.min_len, given.max_len)
    transactions = count_transactions(steps, lines, given.min_count)
    steps.tell(lambda _: scoring.warn_of_coincidences(transactions.least_count))
    min_len = pick(both(given.min_len, unless(given.min_len == 1)), given.min_len, 2)
    found = find_correlated(transactions, ranking, min_len, given.max_len)
    output = finish_itemsets("correlated", found, ranking)

    def why_none(run: Run) -> str:
        if given.threshold is not None:
            return UNREACHED.format(given.min_count)
        if min_len > 2:
            return f"No {min_len} items are together in {given.min_count:,} baskets. Lower min_len."
        return why_nothing_is_frequent(run, transactions, Focus(), 2)

    steps.tell(lambda run: None if output.table.rows else [why_none(run)])
    return output
