"""Completes what a plan has made with the account of its run."""

from dataclasses import replace

from corrsql.analysis.reading import reading_parameters
from corrsql.engine import Output, Run
from corrsql.transactions.labels import namesakes_of
from corrsql.transactions.lines import Lines


def delivered(run: Run, output: Output, lines: Lines) -> Output:
    """`output` with its tables kept, its summary, and the way back to its baskets."""
    source, found_rules = lines.source, output.kind != "table"
    assert source
    if found_rules:
        run.report(**reading_parameters(source))
        output.by, output.baskets = tuple(lines.by_names), source
        output.extras |= {"taxonomy": lines.taxonomy.names} if lines.taxonomy else {}
        output.extras |= namesakes_of(run, replace(output, record=run.record), lines.labels)
    run.keep(output.table, *output.extras.values())
    if output.strata:
        output.strata.keep(run)
    run.record.seconds = run.seconds
    return replace(output, record=run.record, statements=run.statements)
