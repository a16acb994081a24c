"""Findings: the rules that neither chance, a shorter rule nor a confounder explains."""

from dataclasses import replace

from corrsql import parameters
from corrsql.counting.customers import check_customers
from corrsql.engine import Output, Steps, Table
from corrsql.engine.symbols import pick, unless
from corrsql.measures import Scoring
from corrsql.measures.ranking import Ranking
from corrsql.mining.constraints import Constraints
from corrsql.plans.finishing import checked, is_stratified, ranked, result
from corrsql.plans.rules import RuleSearch
from corrsql.plans.sifting import Sifting
from corrsql.transactions.frequencies import Transactions, count_transactions
from corrsql.transactions.lines import Lines

# With fewer baskets, little can beat the level of a whole search.
_LEAST_COUNT = 5
# The least count rises until no more itemsets than this could be frequent.
_ITEMSETS_IN_REACH = 10_000_000
# Of the rules that beat chance, how many of two items, and of each greater length, are checked.
_MOST_PAIRS_CHECKED, _MOST_LONGER_CHECKED = 40_000, 5_000


def plan(steps: Steps, lines: Lines, given: parameters.Findings) -> Output:
    scoring = Scoring.for_rules(given.measures, "likelihood_ratio", given.cc, tested=False)
    ranking, stratified = Ranking(steps, scoring.checked(steps)), is_stratified(lines)
    check_customers(steps, lines, given.min_customers)
    transactions = _within_reach(steps, lines, given)
    names = ("max_len", "lhs", "rhs", "min_customers", "max_itemsets")
    asked = parameters.Rules(max_rhs=1, **{name: getattr(given, name) for name in names})
    search = RuleSearch(transactions, asked)
    lattice, test, sifting = search.lattice, search.test, Sifting(transactions)
    edges = lattice.all_edges()

    rules = Constraints(transactions, lattice.names, of_lists=True).keep(search.rules)
    rules = sifting.start(rules)
    rules = sifting.left_by("chance", test.productive(rules, None))
    rules = sifting.left_by("shorter", test.productive(rules, edges))
    strongest = steps.table(
        "plans/findings.strongest",
        rated=ranking.rate(rules),
        groups=transactions.groups,
        top=given.top,
        pairs=_MOST_PAIRS_CHECKED,
        longer=_MOST_LONGER_CHECKED,
    )
    rules = sifting.left_by("weak", strongest)

    def by_customer() -> Table:
        counted = sifting.left_by("few", search.with_customers(rules))
        return sifting.left_by("habit", test.productive(counted, edges, clustered=True))

    sound = steps.branch(lines.customer, by_customer, rules)

    draft = ranked("rules", transactions, ranking, sound, lattice.names, to_choose=True)
    draft = checked(draft, test, given.min_effect)
    judged = steps.table(
        "plans/findings.judged", rows=draft.rows, stratified=stratified, min_effect=given.min_effect
    )
    best = steps.table("plans/findings.best", judged=judged, top=given.top, stratified=stratified)
    output = result(replace(draft, rows=best))
    output.extras |= steps.peek(lambda run: sifting.tempting(run, draft, judged)) or {}
    steps.tell(
        lambda run: (
            sifting.account(run, output, judged, test)
            if search.found
            else [lattice.why_no_rules(run)]
        )
    )
    steps.report(findings=True)
    return replace(output, sort=pick(stratified, "adjusted_p", output.sort))


def _within_reach(steps: Steps, lines: Lines, given: parameters.Findings) -> Transactions:
    """The first pass, with the lowest least count at which the search stays quick."""
    counted = count_transactions(steps, lines, pick(given.min_count, given.min_count, _LEAST_COUNT))
    groups = steps.branch(
        unless(given.min_count),
        lambda: steps.table(
            "plans/findings.within_reach",
            groups=counted.groups,
            frequencies=counted.frequencies,
            lines=counted.lines,
            shape=counted.shape,
            max_len=given.max_len,
            most=_ITEMSETS_IN_REACH,
        ),
        counted.groups,
    )
    raised = counted.with_groups(groups)
    steps.report(min_count=raised.least_count)
    return raised
