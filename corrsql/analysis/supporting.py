"""The source's rows behind a rule."""

from typing import Any

from corrsql.engine import Output, Run
from corrsql.mining.census import Census


def supporting_rows(run: Run, census: Census, items: list[Any]) -> Output:
    """Every row of the baskets that hold all the `items`."""
    source = census.source
    rows = source.rows(run)
    table = run.table(
        "analysis/supporting",
        lines=census.lines.table,
        items=census.find(run, items),
        keys=list(census.lines.keys),
        groups=[f"group_{place}" for place in range(1, len(census.by) + 1)],
        by={name: source.source.columns[name] for name in census.by},
        rows=rows.table,
        row_keys=rows.keys,
    )
    run.keep(table)
    summary = census.summary({"holding": list(map(str, items))})
    summary.seconds = run.seconds
    return Output("table", table, summary, statements=run.statements)
