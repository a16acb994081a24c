"""Counts rules in each period, as in strata, and tests whether their lift stays the same."""

from corrsql.counting.customers import with_customers_of
from corrsql.counting.rules import GivenRules, numbered_rows, placed_rows
from corrsql.engine import Output, Run
from corrsql.errors import InputError, LimitError
from corrsql.notes import Public
from corrsql.transactions.frequencies import Transactions

PERIODS = ("day", "week", "month", "quarter", "year")
MOST_ROWS = 25_000_000
_PERIOD = "corrsql_period"


def trend(run: Run, rules: Output, transactions: Transactions, period: str) -> Output:
    lines = transactions.source
    assert lines.source
    if not lines.source.time:
        raise InputError(
            "A trend needs the baskets' dates. Open the baskets with time=, and mine those or pass "
            "them as source=."
        )
    for name in {"period", "trend_p"}.intersection(map(str.casefold, rules.by)):
        raise InputError(f"A trend has a column {name!r} of its own. Rename that in `by`.")
    run.progress("Counting the periods")
    baskets = run.table(
        "analysis/trend.baskets", lines=transactions.lines, shape=transactions.shape, period=period
    )
    span = run.row("analysis/trend.span", baskets=baskets)
    if span.periods is None:
        raise InputError(f"No basket has a time: {lines.source.time!r} is always NULL.")
    if span.periods * max(rules.table.rows, 1) > MOST_ROWS:
        raise LimitError(
            f"{rules.table.rows:,} rules in {span.periods:,} {period}s are over {MOST_ROWS:,} "
            "rows. Take a longer period, or fewer rules, with top() or filter()."
        )
    dated = run.view("analysis/trend.dated", baskets=baskets)
    labels = run.table("counting/rules.labels", baskets=dated, strata=[_PERIOD], by_size=False)
    labelled = run.view(
        "counting/rules.labelled", baskets=dated, labels=labels, strata=[_PERIOD], by_size=False
    )
    rows = placed_rows(run, rules, transactions)
    given = GivenRules(transactions, rows, rules.kind, baskets=labelled)
    nodes, counts = given.nodes_and_counts()
    cells = run.table(
        "analysis/trend.cells",
        rows=rows,
        nodes=nodes,
        counts=counts,
        labels=labels,
        span=span,
    )
    clustering = None
    if lines.source.customer:
        negative = rules.record.recipe.get("direction") == "negative"
        clustering = with_customers_of(given, rows, negative)
    tests = run.table("analysis/trend.tests", cells=cells, clustering=clustering)
    table = run.table(
        "analysis/trend.named",
        rows=numbered_rows(run, rules.table),
        cells=cells,
        tests=tests,
        by=rules.by,
        period=period,
    )
    run.report(period=period, time=lines.source.time)
    moving = run.scalar("analysis/trend.moving", tests=tests)
    run.note("moving", moving=moving, rules=rules.table.rows, kind=Public(rules.kind))
    if span.undated:
        run.note("undated", baskets=span.undated)
    run.tell(given.notes)
    return Output("table", table, by=rules.by)
