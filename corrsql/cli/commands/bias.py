"""The command that checks a GROUP BY query for bias."""

import csv
import re
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from corrsql.arguments import one_of
from corrsql.cli.options import (
    DatabaseOptions,
    OutputOptions,
    ReadingOptions,
    given,
    grouped,
    option,
)
from corrsql.cli.session import opened, produce, progress, say
from corrsql.cli.wording import in_command_words
from corrsql.report.blocks import Block, harmless_lines

if TYPE_CHECKING:
    from corrsql import Database
    from corrsql.api.bias_report import BiasReport

app = typer.Typer()

_TABLES = (
    "averages",
    "effects",
    "breakdown",
    "balance",
    "covariate_balance",
    "responsibility",
    "explanations",
)
_columns = partial(option, "Columns")
_method = partial(option, "Method")
_output = partial(option, "Output")


@dataclass
class Analysis:
    treatment: Annotated[
        str | None, _columns("COLUMN", "The grouping column to compare by; the first.")
    ] = None
    covariates: Annotated[
        list[str] | None,
        _columns("COLUMNS", "Causes of the treatment, with commas; '' for none. Else discovered."),
    ] = None
    mediators: Annotated[
        list[str] | None, _columns("COLUMNS", "What the treatment acts through. Else discovered.")
    ] = None
    exclude: Annotated[
        list[str] | None, _columns("COLUMNS", "Keep out of discovery: any that follow the outcome.")
    ] = None
    weight: Annotated[str | None, _columns("COLUMN", "How many times each row counts.")] = None
    sampling_weight: Annotated[str | None, _columns("COLUMN", "A survey's weights.")] = None
    reference: Annotated[
        str | None, _method("VALUE", "The value to compare with; 0 or the commonest.")
    ] = None
    cluster: Annotated[
        list[str] | None,
        _columns("COLUMNS", "The unit whose rows are not independent; '' for none."),
    ] = None
    method: Annotated[str | None, _method("NAME", "auto, matching or weighting; auto.")] = None
    population: Annotated[
        str | None, _method("NAME", "Whom it speaks for: overlap, treated or all; overlap.")
    ] = None
    min_block: Annotated[
        int | None, _method("N", "The rows of each value that a block needs; 5.")
    ] = None
    alpha: Annotated[float | None, _method("LEVEL", "The level of the tests; 0.01.")] = None
    seed: Annotated[int | None, _method("N", "Seeds the permutation tests; 0.")] = None

    def __post_init__(self) -> None:
        for name in ("covariates", "mediators", "exclude", "cluster"):
            setattr(self, name, _listed(getattr(self, name)))


def _listed(entries: list[str] | None) -> list[str] | None:
    """Columns that may be given with commas."""
    lists = csv.reader(map(" ".join, map(str.splitlines, entries or ())))
    return [column.strip() for listed in lists for column in listed] if entries else entries


@app.command()
@grouped
def bias(
    query: Annotated[
        str,
        typer.Argument(
            metavar="QUERY",
            help="SELECT treatment, avg(y) FROM ... GROUP BY ..., or regr_slope(y, x).",
        ),
    ],
    analysis: Analysis,
    reading: ReadingOptions,
    database: DatabaseOptions,
    output: Annotated[
        Path | None,
        _output("FILE", "Write the report as .html, or a table in any format.", "--output", "-o"),
    ] = None,
    table: Annotated[
        list[str] | None,
        _output(
            "NAME",
            f"Give one table, not the account: {', '.join(_TABLES)}. Any other name is the table "
            "of a database in the query's FROM.",
        ),
    ] = None,
    sql: Annotated[
        bool, _output(None, "Print the rewritten query, not the account.", "--sql")
    ] = False,
    replace: Annotated[bool, _output(None, "Replace any file of that name.", "--replace")] = False,
    include_sql: Annotated[
        bool, _output(None, "Keep the whole query in the page.", "--include-sql")
    ] = False,
    quiet: Annotated[bool, _output(None, "Show no progress.", "--quiet", "-q")] = False,
) -> None:
    """Check a GROUP BY query for Simpson's paradox, and adjust its averages."""
    from corrsql.sources.databases import find_database

    shown, files = list(table or ()), given(reading)
    theirs = [name for name in shown if name.casefold() not in _TABLES]
    if theirs and any(map(find_database, [*re.split("['\"]", query), *query.split()])):
        shown.remove(files.setdefault("table", theirs[0]))

    def analyse(db: "Database") -> "BiasReport":
        return db.bias(query, **given(analysis), **files)

    if shown or (output and output.suffix.lower() != ".html"):
        name = one_of("table", shown[-1] if shown else _TABLES[0], _TABLES)
        options = OutputOptions(output=output, replace=replace, quiet=quiet)
        produce(database, options, lambda db: getattr(analyse(db), name))
        return
    with opened(database) as db, progress(db, quiet=quiet):
        report = analyse(db)
        if output:
            report.export(output, include_sql=include_sql, replace=replace)
    if sql:
        print(harmless_lines(report.sql) if sys.stdout.isatty() else report.sql)
    else:
        say(map(_reworded, report.blocks))


@app.command()
@grouped
def paradoxes(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A file, a table or a SELECT.")],
    reading: ReadingOptions,
    database: DatabaseOptions,
    output: OutputOptions,
    outcome: Annotated[list[str] | None, _columns("COLUMNS", "What to average; any.")] = None,
    treatment: Annotated[list[str] | None, _columns("COLUMNS", "What to compare by; any.")] = None,
    exclude: Annotated[list[str] | None, _columns("COLUMNS", "What to leave out.")] = None,
    weight: Annotated[str | None, _columns("COLUMN", "How many times each row counts.")] = None,
    cluster: Annotated[
        list[str] | None, _columns("COLUMNS", "The unit whose rows are not independent.")
    ] = None,
    top: Annotated[int, _method("N", "How many to keep; 20.")] = 20,
) -> None:
    """Scan a table for the comparisons and trends that another column reverses or erases."""
    lists = {"outcome": outcome, "treatment": treatment, "exclude": exclude, "cluster": cluster}
    asked: dict[str, Any] = {name: _listed(each) for name, each in lists.items()} | given(reading)
    produce(database, output, lambda db: db.paradoxes(source, weight=weight, top=top, **asked))


def _reworded(block: Block) -> Block:
    if not isinstance(block, str):
        return block
    return type(block)(in_command_words(block.replace("=[]", "=''")))
