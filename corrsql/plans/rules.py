"""Association rules."""

from dataclasses import replace
from typing import Any

from corrsql import parameters
from corrsql.counting.customers import check_customers, with_customers
from corrsql.engine import Output, Steps, Table
from corrsql.engine.symbols import both, either, pick, unless
from corrsql.measures import Scoring
from corrsql.measures.ranking import RULE_TIES, Ranking
from corrsql.measures.significance import Significance, asks_for_a_test
from corrsql.mining.constraints import Constraints, check_lengths
from corrsql.mining.itemsets import REMEDIES
from corrsql.mining.limits import Limit
from corrsql.mining.recall import frequent
from corrsql.mining.rules import Lattice, Sides
from corrsql.mining.tree import Goal
from corrsql.notes import Note, Public
from corrsql.plans.finishing import checked, ranked, result, valued
from corrsql.plans.ordering import is_low_first, late_column
from corrsql.transactions.frequencies import Transactions, count_frequent
from corrsql.transactions.lines import Lines

_LIMITS = ("min_len", "min_lift", "min_customers", "across", "within", "productive", "alpha")


class RuleSearch:
    """The confident `rules` of the frequent itemsets, with the levels that they must beat."""

    def __init__(self, transactions: Transactions, given: parameters.Rules) -> None:
        sides = Sides.of(transactions, given.lhs, given.rhs)
        limit = Limit(transactions.steps, given.max_itemsets, REMEDIES)
        any_sides = unless(either(sides.left, sides.right))
        goal = Goal(limit, given.max_len, for_rules=any_sides, read_once=any_sides)
        customers = transactions.source.customer
        self._itemsets = frequent(transactions, sides.focus, goal, given.algorithm, customers)
        self._min_customers = given.min_customers
        self.lattice = Lattice(self._itemsets, sides, given.max_rhs)
        confident = self.lattice.rules(given.min_confidence, given.max_itemsets)
        self.found = confident.rows
        self.test = Significance(transactions, "rules", given.alpha, given.correction)
        items = sides.of_items(transactions.frequencies)
        self.rules = self.test.with_levels(confident, items, max_rhs=given.max_rhs)

    def with_customers(self, rules: Table) -> Table:
        """Those of these stored rules that have `min_customers`, with their clustering."""
        _, encoding, gathered = self._itemsets
        sides = self.lattice.side_items(rules)
        return with_customers(encoding, gathered, rules, sides, False, self._min_customers)


def plan(steps: Steps, lines: Lines, given: parameters.Rules) -> Output:
    tested = asks_for_a_test(given.alpha, given.correction)
    late = late_column(steps, lines, given.sort, given.measures, tested)
    scoring = Scoring.for_rules(
        given.measures, pick(late, "likelihood_ratio", given.sort), given.cc, tested=tested
    )
    ranking = Ranking(steps, scoring.checked(steps), pick(late, None, given.top))
    check_lengths(steps, given.min_len, given.max_len)
    check_customers(steps, lines, given.min_customers)

    transactions = count_frequent(steps, lines, given.min_support, given.min_count)
    steps.tell(lambda _: scoring.warn_of_coincidences(transactions.least_count))
    search = RuleSearch(transactions, given)
    lattice, test = search.lattice, search.test
    rules = test.keep(search.rules)
    rules = steps.branch(given.nonredundant, lambda: lattice.without_redundant(rules), rules)
    limits = {"min_len": given.min_len, "min_lift": given.min_lift}
    rules = Constraints(transactions, lattice.names, of_lists=True, **limits).keep(rules)
    edges = steps.branch(given.productive, lattice.all_edges)
    rules = steps.branch(given.productive, lambda: test.productive(rules, edges), rules)

    def by_customer() -> Table:
        """The tests again, on what they have left. With none, only the best rows are looked at."""
        cut = both(ranking.top, unless(either(tested, given.productive, given.min_customers)))
        few = steps.stored(
            steps.branch(
                cut, lambda: ranking.best(transactions, rules, RULE_TIES, bare=True), rules
            )
        )
        kept = test.keep(search.with_customers(few), clustered=True)
        productive: Table = steps.branch(
            given.productive, lambda: test.productive(kept, edges, clustered=True), kept
        )
        return productive

    rules = steps.branch(lines.customer, by_customer, rules)

    draft = ranked("rules", transactions, ranking, rules, lattice.names, to_choose=late)
    draft = valued(checked(draft, test, given.min_effect))
    chosen = steps.branch(late, lambda: _best_by(steps, draft.rows, late, given.top), draft.rows)
    output = result(replace(draft, rows=chosen))
    test.tell_what_beat_chance(output.table)
    steps.tell(
        lambda run: (
            None
            if output.table.rows
            else [_why_none(given) if search.found else lattice.why_no_rules(run)]
        )
    )
    return replace(output, sort=pick(late, late, output.sort))


def _best_by(steps: Steps, rows: Table, column: Any, top: Any) -> Table:
    best = steps.table(
        "plans/result.sorted", rows=rows, column=column, ascending=is_low_first(column), top=top
    )
    cut = Note("kept_by", top=top, column=Public(column))
    steps.tell(lambda run: [cut] if best.rows < run.count(rows) else None)
    return best


def _why_none(given: parameters.Rules) -> Note:
    asked = [name for name in _LIMITS if getattr(given, name) not in (None, False)]
    return Note("no_rule_left", limits=list(map(Public, asked or ["correction"])))
