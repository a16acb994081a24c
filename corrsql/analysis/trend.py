"""Counts rules in each period, as in strata, and tests whether their lift stays the same."""

from dataclasses import replace

from corrsql.analysis.recounting import strata_of
from corrsql.counting.customers import with_customers_of
from corrsql.counting.rules import GivenRules, lay_out, numbered_rows, placed_rows
from corrsql.engine import Output, Run, Table
from corrsql.errors import InputError, LimitError
from corrsql.notes import Public
from corrsql.parameters import MIN_EFFECT
from corrsql.strata.breakdown import breakdown_of, own_columns
from corrsql.strata.check import Check
from corrsql.transactions.frequencies import Transactions, count_transactions

PERIODS = ("day", "week", "month", "quarter", "year")
MOST_ROWS = 25_000_000
_PERIOD = "corrsql_period"


def trend(run: Run, rules: Output, transactions: Transactions, period: str) -> Output:
    lines = transactions.source
    assert lines.source
    if not (lines.source.time and lines.source.is_dated):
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
    given = GivenRules(transactions, rows, rules.kind, slots=lay_out(transactions, labelled))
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
    if checked := bool(strata_of(rules)):
        cells = _adjusted(run, rules, transactions, dated, rows, cells)
    tests = run.table("analysis/trend.tests", cells=cells, clustering=clustering, checked=checked)
    table = run.table(
        "analysis/trend.named",
        rows=numbered_rows(run, rules.table),
        cells=cells,
        tests=tests,
        by=rules.by,
        period=period,
        checked=checked,
    )
    run.report(period=period, time=lines.source.time)
    moving = run.scalar("analysis/trend.moving", tests=tests)
    run.note(
        "moving", moving=moving, rules=rules.table.rows, kind=Public(rules.kind), adjusted=checked
    )
    if span.undated:
        run.note("undated", baskets=span.undated)
    run.tell(given.notes)
    return Output("table", table, by=rules.by)


def _adjusted(
    run: Run, rules: Output, whole: Transactions, dated: Table, rows: Table, cells: Table
) -> Table:
    """The cells with what the check expects of them. It takes each period as a group."""
    step, source, record = "analysis/trend", whole.source, replace(run.record)
    lines = run.view(f"{step}.lines", lines=whole.lines, dated=dated, keys=source.keys)
    by = [*source.by, _PERIOD]
    periods = count_transactions(run, replace(source, table=lines, rows=lines, by=by, by_names=by))
    counted = run.table(
        f"{step}.rows",
        rows=rows,
        cells=cells,
        whole=whole.groups,
        groups=periods.groups,
        by=source.by,
    )
    check = Check(periods, MIN_EFFECT, for_comparison=True)
    estimates = check.estimates(counted, rules.kind)
    run.record = replace(record, notes=run.record.notes, public_names=run.record.public_names)
    factors, fixed = None, []
    if source.auto:
        factors = run.table(
            "strata/breakdown.by_rule",
            rules=numbered_rows(run, rules.table),
            breakdown=breakdown_of(run, rules, {}, None),
            by=rules.by,
            names=own_columns(rules.by),
        )
        causes = sorted(name for (name,) in run.rows("strata/breakdown.causes", factors=factors))
        fixed = [
            name
            for name in causes
            if name in check.untried("too_thin") or source.is_third_item(name)
        ]
    return run.table(
        f"{step}.adjusted",
        cells=cells,
        counted=counted,
        estimates=estimates,
        factors=factors,
        fixed=fixed,
    )
