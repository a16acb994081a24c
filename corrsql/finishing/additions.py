"""Adds to a finished result what needs another look at the baskets: value, and the strata."""

from dataclasses import replace

from corrsql.analysis.enriched import EnrichedSource
from corrsql.analysis.holding import Holding, numbered_rows
from corrsql.analysis.reading import reading_parameters
from corrsql.analysis.value import values
from corrsql.engine import Output, Run
from corrsql.errors import InputError
from corrsql.mining.census import Census
from corrsql.strata.check import COLUMNS, check
from corrsql.strata.counting import count_strata


def with_additions(run: Run, census: Census, output: Output) -> Output:
    """`output` with what the census's source asks for, its tables kept and its time taken."""
    source, summary = census.source, output.summary
    output = replace(output, baskets=source)
    if isinstance(source, EnrichedSource):
        summary.parameters |= source.parameters
        if source.taxonomy:
            output.extras["taxonomy"] = source.taxonomy.names
        if source.stratify or source.factors:
            output = _with_columns(run, census, source, output)
    summary.parameters |= reading_parameters(source)
    run.keep(output.table)
    summary.seconds = run.seconds
    return output


def _with_columns(run: Run, census: Census, source: EnrichedSource, output: Output) -> Output:
    added = [*(COLUMNS if source.stratify else ()), *(["value"] if source.factors else ())]
    for name in run.columns(output.table):
        if name.casefold() in added:
            raise InputError(
                f"The result gains a column {name!r} of its own, so a group or a measure cannot "
                "be called that. Give it another name."
            )
    holding = Holding(run, census, output, list(source.strata), sized=source.by_size)
    rows = numbered_rows(run, output)
    strata = checks = amounts = None
    if source.stratify:
        run.progress("Checking the strata")
        strata = count_strata(holding, source)
        checks = check(run, strata, rows)
    if source.factors:
        run.progress("Adding up the values")
        amounts = values(holding, source)
    table = run.table("finishing/added", rows=rows, checks=checks, values=amounts)
    return replace(output, table=table, strata=strata)
