"""The source's rows behind a rule."""

from typing import Any

from corrsql.engine import Output, Run
from corrsql.transactions.frequencies import Transactions


def supporting_rows(run: Run, transactions: Transactions, items: list[Any]) -> Output:
    """Every row of the baskets that hold all the `items`."""
    lines, source = transactions.source, transactions.source.source
    assert source
    groups = {
        f"corrsql_{alias}": name for alias, name in zip(lines.by, lines.by_names, strict=True)
    }
    rows = source.rows(run, groups)
    table = run.table(
        "analysis/supporting",
        lines=transactions.lines,
        items=transactions.find(items),
        keys=lines.keys,
        groups=lines.by,
        rows=rows.table,
        row_keys=rows.keys,
    )
    run.report(holding=items)
    # The item columns would show the excluded items too.
    named = [*source.basket, *lines.by_names, *(() if source.exclude else source.item)]
    run.record.public_values = named
    return Output("table", table)
