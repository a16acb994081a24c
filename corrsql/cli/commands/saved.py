"""The commands for saved results."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from corrsql.cli.options import DatabaseOptions, OutputOptions, grouped, option
from corrsql.cli.session import opened, produce, progress, say
from corrsql.errors import InputError
from corrsql.report.blocks import counted

if TYPE_CHECKING:
    from corrsql import Result

app = typer.Typer()

IncludeSql = Annotated[
    bool, typer.Option("--include-sql", help="Hand on the queries, conditions and paths too.")
]


@app.command()
@grouped
def report(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A result saved with --save.")],
    database: DatabaseOptions,
    output: OutputOptions,
    sort: Annotated[str | None, option("Output", "COLUMN", "Sort by this, highest first.")] = None,
    ascending: Annotated[bool, option("Output", None, "Lowest first.", "--ascending")] = False,
    top: Annotated[
        int | None, option("Output", "N", "Then keep the first N, in each group.", min=1)
    ] = None,
    include_sql: IncludeSql = False,
) -> None:
    """Show or export a saved result; -o page.html makes a page to hand on."""
    if database.db is None:
        raise InputError("Name the database file that holds the result, with --db FILE.")
    if ascending and sort is None:
        raise InputError("--ascending needs a column to sort by. Add --sort COLUMN.")

    def ranked(result: "Result") -> "Result":
        result = result if sort is None else result.sort(sort, ascending)
        return result if top is None else result.top(top)

    produce(database, output, lambda db: db.result(name), include_sql=include_sql, then=ranked)


@app.command()
def publish(
    db: Annotated[Path, typer.Argument(metavar="DB", help="The file with the saved results.")],
    target: Annotated[
        Path, typer.Argument(metavar="TARGET", help="A .duckdb file, or a folder for Parquet.")
    ],
    include_sql: IncludeSql = False,
) -> None:
    """Copy the saved results to where a dashboard can read them."""
    with opened(DatabaseOptions(db)) as database, progress(database):
        names = database.publish(target, include_sql=include_sql)
    listed = ", ".join(map(repr, names))
    say([f"Published {counted(len(names), 'result')} to {str(target)!r}: {listed}."], aside=True)
