"""From each rule's counts in each stratum to adjusted measures and a verdict."""

from dataclasses import dataclass
from math import ceil
from typing import Any

from corrsql.counting.rules import GivenRules
from corrsql.counting.support import support
from corrsql.engine import Table
from corrsql.engine.symbols import both, unless
from corrsql.errors import LimitError
from corrsql.transactions.frequencies import Transactions
from corrsql.transactions.lines import Lines

COLUMNS = (
    *("adjusted_lift", "adjusted_odds_ratio", "adjusted_odds_ratio_low"),
    *("adjusted_odds_ratio_high", "adjusted_p", "homogeneity_p", "strata", "strata_positive"),
    *("strata_negative", "all_strata_reverse", "verdict"),
)
# The tables are read twice, so they are stored; this many at a time.
_CELLS_A_SLICE = 10_000_000
MOST_TERMS = 5_000_000


@dataclass(frozen=True)
class StrataCounts:
    """Far smaller than the tables themselves, since rules share their sides and 0 is not stored."""

    # rule, lhs_node, rhs_node, joint_node, total_node.
    rules: Table
    # node, stratum, count: of the sides, and of all of a stratum's baskets.
    counts: Table
    totals: Table
    # stratum, and the columns that name it.
    labels: Table
    source: Lines


def columns(source: Lines) -> tuple[str, ...]:
    return COLUMNS


def check(
    transactions: Transactions, rows: Table, kind: str, min_effect: Any
) -> tuple[Table, StrataCounts]:
    """rule and the `columns`, for the numbered `rows`; and the counts behind them."""
    steps, given = transactions.steps, GivenRules(transactions, rows, kind)
    steps.progress("Checking the strata")
    strata = _count(given)
    tests = steps.table("strata/cells.tests", **vars(strata))
    cells = steps.peek(lambda run: run.scalar("strata/cells.total", tests=tests))
    slices, checked = ceil((cells or 1) / _CELLS_A_SLICE), []
    for number in range(slices):
        some = {"tests": tests, "slices": slices, "slice": number, "rows": rows, **vars(strata)}
        tables = steps.table("strata/cells.cells", **some)
        pooled = steps.view("strata/cells.pooled", **some)
        checked.append(steps.table("strata/statistics", cells=tables, pooled=pooled))
        steps.drop(tables)
    return steps.view("strata/cells.by_rule", statistics=steps.union(*checked), tests=tests), strata


def _count(given: GivenRules) -> StrataCounts:
    steps, transactions, source = given.steps, given.transactions, given.transactions.source
    one_row_each = steps.peek(
        lambda _: not source.weight and given.baskets.rows == transactions.totals.baskets
    )
    known = {"keys": source.keys, "strata": source.strata, "names": source.stratum_names}
    labels = steps.branch(
        both(source.stratum_names, not one_row_each),
        lambda: steps.require(
            given.labels, "strata/cells.varying_fault", baskets=given.baskets, **known
        ),
        given.labels,
    )
    totals = steps.table("strata/cells.totals", labels=labels)
    by_columns = steps.branch(unless(source.by_size), lambda: (*given.tables(), totals), [None] * 3)
    rules, counts, totals = steps.branch(
        source.by_size, lambda: _by_size(given, totals), by_columns
    )
    steps.peek(lambda run: run.keep(rules, counts, totals, labels))
    return StrataCounts(rules, counts, totals, labels, source)


def _by_size(given: GivenRules, totals: Table) -> tuple[Table, Table, Table]:
    steps = given.steps
    known = {
        "rules": given.rules,
        "labels": given.labels,
        "strata": given.transactions.source.strata,
    }
    parts = steps.table("strata/sizes.parts", **known)
    sound = steps.require(parts, "strata/sizes.one_size_fault", **known)
    few = steps.require(sound, "strata/sizes.terms_fault", LimitError, parts=parts, most=MOST_TERMS)
    terms = steps.table("strata/sizes.terms", parts=few)
    subsets = support(steps, terms, given.words)
    whole = steps.union(steps.stored(subsets.counts), totals)
    counts = steps.table(
        "strata/sizes.counts", terms=terms, nodes=subsets.nodes, counts=whole, **known
    )
    rules = steps.table("strata/sizes.rules", parts=parts, **known)
    return rules, counts, steps.table("strata/sizes.totals", counts=counts, parts=parts)
