"""The commands for saved results."""

from pathlib import Path
from typing import Annotated

import typer

from corrsql.cli.options import DatabaseOptions, OutputOptions, grouped
from corrsql.cli.session import opened, produce, progress, say
from corrsql.errors import InputError
from corrsql.report.blocks import counted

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
    include_sql: IncludeSql = False,
) -> None:
    """Show or export a saved result; -o page.html makes a page to hand on."""
    if database.db is None:
        raise InputError("Name the database file that holds the result, with --db FILE.")
    produce(database, output, lambda db: db.result(name), include_sql=include_sql)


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
