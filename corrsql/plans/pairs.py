"""The best pairs by a measure."""

from dataclasses import replace

from corrsql import parameters
from corrsql.engine import Output, Steps
from corrsql.engine.symbols import both, either, is_given, pick, unless
from corrsql.measures import Scoring
from corrsql.measures.ranking import Ranking, best_top
from corrsql.measures.significance import Significance
from corrsql.mining.pair_search import PairSearch
from corrsql.mining.rules import Sides
from corrsql.plans.finishing import finish_rules
from corrsql.transactions.frequencies import count_transactions
from corrsql.transactions.lines import Lines


def plan(steps: Steps, lines: Lines, given: parameters.Pairs) -> Output:
    negative = given.direction == "negative"
    test = Significance.of(steps, given.alpha, given.correction, negative)
    scoring = Scoring.for_rules(
        given.measures, given.measure, given.cc, negative=negative, tested=test.asked
    ).checked(steps)
    steps.report(measure=scoring.sort)
    top = best_top(steps, given.top, either(is_given(given.threshold), given.per_item))
    ranking = Ranking(steps, scoring, top, given.per_item, given.threshold, given.max_itemsets)

    transactions = count_transactions(steps, lines, pick(given.min_count, given.min_count, 1))
    steps.tell(
        lambda _: (
            None
            if negative or test.asked
            else scoring.warn_of_coincidences(transactions.least_count)
        )
    )
    sides = Sides.of(transactions, given.lhs, given.rhs)
    disjoint = both(negative, unless(given.min_count))
    known = {"lines": transactions.lines, "prefixes": lines.prefixes, "keys": lines.keys}
    exclusive = steps.branch(
        both(lines.prefixes, either(disjoint, test.asked)),
        lambda: steps.table("mining/pair_search.exclusive", **known),
    )
    # A correction depends on all the significant pairs, whatever else is asked of them.
    wanted = replace(
        ranking,
        scoring=replace(scoring, sort=pick(test.asked, "fisher_p", scoring.sort)),
        top=pick(test.asked, None, top),
        threshold=pick(test.asked, test.alpha, given.threshold),
    )
    both_ways = either(unless(scoring.symmetric), given.per_item)
    search = PairSearch(sides, wanted, wanted.rate, disjoint, exclusive, both_ways=both_ways)
    every_item = sides.of_items(transactions.frequencies, exclusive)
    pairs = test.keep(search.tables(), every_item, of_pairs=True)

    output = finish_rules("pairs", transactions, pairs, search.encoding.catalogue, ranking)
    steps.tell(lambda _: None if output.table.rows else [_why_none(given)])
    return output


def _why_none(given: parameters.Pairs) -> str:
    often = "more" if given.direction == "positive" else "less"
    named = ("threshold", "alpha", "correction", "min_count", "lhs", "rhs")
    if limits := " or ".join(name for name in named if getattr(given, name) is not None):
        return f"No pair that meets {often} often than expected is left. Loosen {limits}."
    return f"No two items meet {often} often than expected. Is `basket` the right column?"
