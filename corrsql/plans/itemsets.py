"""The frequent, closed or maximal itemsets."""

from corrsql import parameters
from corrsql.engine import Output, Run, Steps
from corrsql.engine.symbols import both, either, pick, size, unless
from corrsql.measures import Scoring
from corrsql.measures.ranking import Ranking
from corrsql.mining.constraints import check_lengths
from corrsql.mining.itemsets import REMEDIES, why_nothing_is_frequent
from corrsql.mining.limits import Limit
from corrsql.mining.recall import frequent
from corrsql.mining.tree import Goal
from corrsql.notes import Note, Public
from corrsql.plans.finishing import finish_itemsets
from corrsql.transactions.ancestors import requiring
from corrsql.transactions.frequencies import count_frequent
from corrsql.transactions.lines import Lines


def plan(steps: Steps, lines: Lines, given: parameters.Itemsets) -> Output:
    scoring = Scoring.for_itemsets(given.measures, given.sort, given.cc).checked(
        steps, given.max_len
    )
    steps.refuse(
        steps.branch(given.max_len, lambda: size(given.contains) > given.max_len),
        f"max_len is {given.max_len}, but `contains` lists more items than max_len.",
    )
    check_lengths(steps, given.min_len, given.max_len)
    of_all = given.kind == "all"
    remedies = f"{REMEDIES}{pick(of_all, ', ask for closed or maximal itemsets', '')}"
    limit, once = (
        Limit(steps, given.max_itemsets, remedies),
        unless(either(scoring.needs(), given.top)),
    )
    goal = Goal(limit, given.max_len, given.kind, read_once=once)

    transactions = count_frequent(steps, lines, given.min_support, given.min_count)
    steps.tell(lambda _: scoring.warn_of_coincidences(transactions.least_count))
    focus = requiring(transactions, transactions.find(given.contains))
    found = frequent(transactions, focus, goal, given.algorithm)

    def why_none(run: Run) -> list[Note]:
        if run.record.levels[0].survivors:
            return [Note("all_too_long", kind=Public(given.kind))]
        length = focus.required.rows if focus.required else 1
        return [why_nothing_is_frequent(run, transactions, focus, length)]

    steps.tell(lambda run: None if found.table.rows else why_none(run))
    complete = both(of_all, unless(given.contains))
    ranking = Ranking(steps, scoring, given.top)
    output = finish_itemsets("itemsets", found, ranking, complete=complete, min_len=given.min_len)
    too_short = Note("all_too_short", min_len=given.min_len)
    steps.tell(lambda _: [too_short] if found.table.rows and not output.table.rows else None)
    return output
