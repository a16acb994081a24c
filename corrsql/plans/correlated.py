"""The best itemsets by a measure."""

from corrsql import parameters
from corrsql.engine import Output, Run, Steps
from corrsql.engine.symbols import both, is_given, pick, unless
from corrsql.measures import Scoring
from corrsql.measures.ranking import Ranking, best_top
from corrsql.mining.branch_and_bound import find_correlated
from corrsql.mining.constraints import check_lengths
from corrsql.mining.itemsets import why_nothing_is_frequent
from corrsql.notes import Note
from corrsql.plans.finishing import finish_itemsets
from corrsql.transactions.encoding import Focus
from corrsql.transactions.frequencies import count_transactions
from corrsql.transactions.lines import Lines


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

    def why_none(run: Run) -> Note:
        if given.threshold is not None:
            return Note("threshold_unreached", min_count=given.min_count)
        if min_len > 2:
            return Note("none_so_long", min_len=min_len, min_count=given.min_count)
        return why_nothing_is_frequent(run, transactions, Focus(), 2)

    steps.tell(lambda run: None if output.table.rows else [why_none(run)])
    return output
