"""The sequences of itemsets that many customers buy in order."""

from corrsql import parameters
from corrsql.engine import Output, Run
from corrsql.engine.symbols import first_shared
from corrsql.errors import InputError
from corrsql.mining.constraints import check_lengths
from corrsql.mining.limits import Limit
from corrsql.mining.sequences import Gaps, frequent_sequences
from corrsql.plans.finishing import refuse_clash
from corrsql.transactions.frequencies import count_frequent
from corrsql.transactions.histories import by_customer, check_history, span
from corrsql.transactions.lines import Lines

_REMEDIES = "Raise min_support or min_count, set top, max_len or max_gap"
_COLUMNS = ["sequence", "count", "support", "median_time"]


def plan(run: Run, lines: Lines, given: parameters.Sequences) -> Output:
    assert lines.source
    check_history(lines, "sequences")
    check_lengths(run, given.min_len, given.max_len)
    if unfit := [name for name in ("weight", "value") if getattr(lines, name)]:
        raise InputError(f"sequences counts customers, so {unfit[0]} does not apply. Drop it.")
    if lines.taxonomy and len(lines.taxonomy.levels) > 1:
        raise InputError("sequences mines one level of a taxonomy. Choose it with level=.")
    refuse_clash(run, first_shared(_COLUMNS + ["label"] * bool(lines.labels), lines.by_names))
    asked = {"min_gap": given.min_gap, "max_gap": given.max_gap}
    gaps = Gaps(
        *(None if gap is None else span(run, lines, name, gap) for name, gap in asked.items())
    )
    run.report(**asked)

    by_whom, sizes = by_customer(run, lines)
    histories = count_frequent(run, by_whom, given.min_support, given.min_count)
    run.note("counts_customers", customers=run.record.baskets)
    if sizes.anonymous:
        run.note("anonymous", baskets=sizes.anonymous)
    run.record.baskets = sizes.dated
    limit = Limit(run, given.max_itemsets, _REMEDIES)
    table = run.table(
        "mining/sequences.result",
        patterns=frequent_sequences(run, histories, gaps, given, limit),
        groups=histories.groups,
        group_columns=lines.group_columns,
        labelled=bool(lines.labels),
        is_dated=lines.source.is_dated,
        given=given,
    )
    if not table.rows:
        run.note("no_sequences", least=histories.least_count)
    elif given.top and table.rows >= given.top:
        run.note("kept_sequences", top=given.top)
    return Output("sequences", table, sort="count")
