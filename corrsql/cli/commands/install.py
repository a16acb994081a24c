"""The command that stores the SQL macros in a database file."""

from pathlib import Path
from typing import Annotated

import typer

from corrsql.cli.options import DatabaseOptions
from corrsql.cli.session import opened, say
from corrsql.errors import InputError
from corrsql.report.blocks import counted

app = typer.Typer()


@app.command()
def install(
    db: Annotated[
        Path | None, typer.Argument(metavar="DB", help="The DuckDB file; made if need be.")
    ] = None,
    uninstall: Annotated[
        bool, typer.Option("--uninstall", help="Remove the macros, and nothing else.")
    ] = False,
    print_: Annotated[
        bool, typer.Option("--print", help="Print the SQL script, and change no file.")
    ] = False,
) -> None:
    """Store macros in a file, so that any SQL client can mine it without Python."""
    if print_:
        from corrsql.macros.installation import script

        typer.echo(script(removing=uninstall), nl=False)
        return
    if db is None:
        raise InputError("Name the database file, or ask for the script with --print.")
    if uninstall and not db.expanduser().exists():
        raise InputError(f"There is no database file {str(db)!r}.")
    with opened(DatabaseOptions(db), writing=True) as database:
        macros = counted(len(database.uninstall() if uninstall else database.install()), "macro")
    done = f"Removed {macros} from" if uninstall else f"Installed {macros} in"
    say([f"{done} {str(db)!r}."], aside=True)
