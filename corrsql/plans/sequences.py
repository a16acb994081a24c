"""The sequences of itemsets that many customers buy in order."""

from corrsql import parameters
from corrsql.engine import Output, Run
from corrsql.errors import InputError
from corrsql.mining.constraints import check_lengths
from corrsql.mining.limits import Limit
from corrsql.mining.sequences import Gaps, frequent_sequences
from corrsql.transactions.frequencies import count_frequent
from corrsql.transactions.histories import by_customer, check_history, span
from corrsql.transactions.lines import Lines

_REMEDIES = "Raise min_support or min_count, set max_len or max_gap"


def plan(run: Run, lines: Lines, given: parameters.Sequences) -> Output:
    assert lines.source
    check_history(lines, "sequences")
    check_lengths(run, given.min_len, given.max_len)
    if unfit := [name for name in ("weight", "value") if getattr(lines, name)]:
        raise InputError(f"sequences counts customers, so {unfit[0]} does not apply. Drop it.")
    if lines.taxonomy and len(lines.taxonomy.levels) > 1:
        raise InputError("sequences mines one level of a taxonomy. Choose it with level=.")
    asked = {"min_gap": given.min_gap, "max_gap": given.max_gap}
    gaps = Gaps(*(None if gap is None else span(lines, name, gap) for name, gap in asked.items()))
    run.report(**asked)

    lines_by_customer, baskets = by_customer(run, lines)
    histories = count_frequent(run, lines_by_customer, given.min_support, given.min_count)
    run.note("counts_customers", customers=run.record.baskets)
    run.record.baskets = baskets
    limit = Limit(run, given.max_itemsets, _REMEDIES)
    levels = frequent_sequences(run, histories, gaps, given.max_len, limit)
    table = run.table(
        "mining/sequences.result",
        patterns=run.union(*levels),
        groups=histories.groups,
        group_columns=lines.group_columns,
        labelled=bool(lines.labels),
        is_dated=lines.source.is_dated,
        min_len=given.min_len or 1,
        top=given.top,
    )
    found = sum(each.survivors for each in run.record.levels if each.length >= (given.min_len or 1))
    if table.rows < found:
        run.note("kept_sequences", kept=table.rows, found=found)
    elif not found:
        run.note("no_sequences", least=histories.least_count)
    return Output("sequences", table, sort="count")
