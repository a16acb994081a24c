"""The best pairs by a measure."""

from dataclasses import replace
from typing import Any

from corrsql import parameters
from corrsql.counting.customers import check_customers, with_customers
from corrsql.engine import Output, Steps, Table
from corrsql.engine.symbols import both, either, is_given, otherwise, pick, unless
from corrsql.measures import Scoring
from corrsql.measures.ranking import RULE_TIES, Ranking, best_top
from corrsql.measures.significance import Significance, asks_for_a_test
from corrsql.mining.constraints import Constraints
from corrsql.mining.pair_search import PairSearch
from corrsql.mining.rules import Sides
from corrsql.notes import Note, Public
from corrsql.plans.finishing import checked, ranked, result, valued
from corrsql.plans.signals import ranks_within_strata, with_signals, within_strata
from corrsql.transactions.frequencies import count_transactions
from corrsql.transactions.lines import Lines

# Among so many times `top` of a trial's best pairs, enough have their customers to give a floor.
_TRIED_PER_ROW_WANTED = 20
_TABLE = "grp, lhs, rhs, count, lhs_count, rhs_count, n"
_LIMITS = (
    "threshold",
    "alpha",
    "correction",
    "min_count",
    "lhs",
    "rhs",
    "min_lift",
    "min_customers",
    "across",
    "within",
)


def plan(steps: Steps, lines: Lines, given: parameters.Pairs) -> Output:
    negative, tested = given.direction == "negative", asks_for_a_test(given.alpha, given.correction)
    scoring = Scoring.for_rules(
        given.measures, given.measure, given.cc, negative=negative, tested=tested, of_pairs=True
    )
    scoring = within_strata(scoring, lines)
    by_strata = ranks_within_strata(scoring)
    steps.report(measure=scoring.checked(steps).sort)
    top = best_top(steps, given.top, either(is_given(given.threshold), given.per_item))
    ranking = Ranking(steps, scoring, top, given.per_item, given.threshold, given.max_itemsets)
    check_customers(steps, lines, given.min_customers)

    counts = otherwise(given.min_count, 0), otherwise(given.min_customers, 0)
    least = pick(counts[0] > counts[1], *counts)
    transactions = count_transactions(steps, lines, pick(least, least, 1))
    steps.tell(
        lambda _: (
            None if negative or tested else scoring.warn_of_coincidences(transactions.least_count)
        )
    )
    sides = Sides.of(transactions, given.lhs, given.rhs)
    exclusive = sides.exclusive_columns()
    test = Significance(transactions, "pairs", given.alpha, given.correction, negative)
    # A correction depends on all the significant pairs, whatever else is asked of them.
    wanted = replace(
        ranking,
        scoring=replace(scoring, sort=pick(tested, "fisher_p", scoring.sort)),
        top=pick(tested, None, top),
        threshold=pick(tested, test.alpha, given.threshold),
    )
    search = PairSearch(
        sides,
        wanted,
        wanted.rate,
        disjoint=both(negative, unless(least)),
        exclusive=exclusive,
        one_sided=unless(by_strata),
        both_ways=either(unless(scoring.symmetric), given.per_item),
        with_customers=lines.customer,
    )
    encoding = search.encoding
    constraints = Constraints(
        transactions, encoding.catalogue, of_lists=False, min_lift=given.min_lift
    )

    def counted(pairs: Table, negative: Any) -> Table:
        items = steps.view("counting/customers.single_items", items=encoding.items)
        return with_customers(
            encoding, search.gathered, pairs, items, negative, given.min_customers
        )

    def with_enough_customers(tried: Table) -> Table:
        many = replace(wanted, top=top * _TRIED_PER_ROW_WANTED, most=None)
        return counted(many.cut(transactions, tried, RULE_TIES, bare=True), False)

    def by_customer() -> Table:
        few = steps.branch(
            unless(either(tested, given.min_customers)),
            lambda: ranking.best(transactions, pairs, RULE_TIES, bare=True),
            pairs,
        )
        return test.keep(counted(few, negative), clustered=True)

    # Only pairs that could be in the answer may set the score that the others must beat.
    trial = search.trial()
    allowed = steps.branch(search.tried, lambda: constraints.keep(trial))
    qualified = steps.branch(
        both(search.tried, given.min_customers), lambda: with_enough_customers(allowed), allowed
    )
    found = search.beating(qualified)
    found = steps.branch(
        both(given.min_customers, search.floors.known),
        lambda: search.floors.reached_by(wanted.rate(found), _TABLE),
        found,
    )
    every_item = sides.of_items(transactions.frequencies, exclusive)
    pairs = constraints.keep(test.keep(test.with_levels(found, every_item, exclusive=exclusive)))
    signals = with_signals(sides, scoring, pairs, encoding.catalogue)
    pairs = steps.branch(
        by_strata,
        lambda: steps.view("measures/signals.one_sided", pairs=signals, negative=negative),
        signals,
    )
    pairs = steps.branch(lines.customer, by_customer, pairs)

    draft = ranked("pairs", transactions, ranking, pairs, encoding.catalogue)
    output = result(valued(checked(draft, test, given.min_effect)))
    test.tell_what_beat_chance(output.table)
    steps.tell(lambda _: None if output.table.rows else [_why_none(given)])
    return output


def _why_none(given: parameters.Pairs) -> Note:
    often = Public("more" if given.direction == "positive" else "less")
    limits = [Public(name) for name in _LIMITS if getattr(given, name) is not None]
    return Note("no_pair_left" if limits else "no_pairs", often=often, limits=limits)
