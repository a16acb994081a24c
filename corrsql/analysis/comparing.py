"""Sets the rankings of several measures side by side, and marks them against a known truth."""

from collections.abc import Mapping

from corrsql.engine import Output, Run, Table
from corrsql.errors import InputError
from corrsql.sources import open_baskets


def true_itemsets(run: Run, truth: object) -> Table:
    """The distinct itemsets of a source of baskets, as sorted lists of text."""
    lines = open_baskets(run, truth).lines(run)
    known = run.table("analysis/comparing.truth", lines=lines.table, keys=lines.keys)
    if not known.rows:
        raise InputError("truth lists no itemset of two or more items.")
    return known


def compare(run: Run, outputs: Mapping[str, Output], truth: Table | None, top: int | None) -> Table:
    """One row for each group and measure."""
    first = next(iter(outputs.values()))
    rankings = run.table(
        "analysis/comparing.rankings",
        tables={name: run.with_row_ids(output.table) for name, output in outputs.items()},
        by=first.by,
        of_pairs=first.kind == "pairs",
    )
    table = run.table(
        "analysis/comparing.summary",
        rankings=rankings,
        measures=list(outputs),
        by=first.by,
        truth=truth,
        k=truth and min(truth.rows, top or truth.rows),
    )
    run.keep(table)
    return table
