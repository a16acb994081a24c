"""Association rules."""

from corrsql import parameters
from corrsql.engine import Output, Steps
from corrsql.measures import Scoring
from corrsql.measures.ranking import Ranking
from corrsql.measures.significance import Significance
from corrsql.mining.itemsets import REMEDIES, mine
from corrsql.mining.limits import Limit
from corrsql.mining.rules import Lattice, Sides
from corrsql.mining.tree import Goal
from corrsql.plans.finishing import finish_rules
from corrsql.transactions.encoding import encode
from corrsql.transactions.frequencies import count_frequent
from corrsql.transactions.lines import Lines


def plan(steps: Steps, lines: Lines, given: parameters.Rules) -> Output:
    test = Significance.of(steps, given.alpha, given.correction)
    scoring = Scoring.for_rules(given.measures, given.sort, given.cc, tested=test.asked).checked(
        steps
    )
    goal = Goal(Limit(steps, given.max_itemsets, REMEDIES), given.max_len)

    transactions = count_frequent(steps, lines, given.min_support, given.min_count)
    steps.tell(lambda _: scoring.warn_of_coincidences(transactions.least_count))
    sides = Sides.of(transactions, given.lhs, given.rhs)
    itemsets = mine(encode(transactions, sides.focus), goal, given.algorithm)
    lattice = Lattice(itemsets, sides, given.max_rhs)
    confident = lattice.rules(given.min_confidence, given.max_itemsets)
    steps.tell(lambda run: None if confident.rows else [lattice.why_no_rules(run)])

    every_item = sides.of_items(transactions.frequencies)
    tested = test.keep(confident, every_item, max_rhs=given.max_rhs, of_pairs=False)
    rules = steps.branch(given.nonredundant, lambda: lattice.without_redundant(tested), tested)
    return finish_rules(
        "rules", transactions, rules, lattice.names, Ranking(steps, scoring, given.top)
    )
