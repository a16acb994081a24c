"""Assembles the commands, and turns errors into one message and an exit status."""

import atexit
import gc
import io
import pkgutil
import sys
import warnings
from importlib import import_module
from typing import Annotated

import typer

import corrsql
from corrsql.cli import commands
from corrsql.cli.commands import mining
from corrsql.cli.wording import in_command_words, learn_options
from corrsql.report.blocks import harmless_lines

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def _show_version(asked: bool) -> None:
    if asked:
        print(f"corrsql {corrsql.__version__}")
        raise typer.Exit


def _corrsql(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Find what goes together in transaction data, and when it is only Simpson's paradox."""
    command = context.command.get_command(context, context.invoked_subcommand)  # type: ignore[attr-defined]
    learn_options(parameter.name for parameter in command.params)


def assembled(asked: str = "") -> typer.Typer:
    """The app, with only the command `asked` for if there is one: building all slows its start."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_corrsql)
    for name in [asked] if asked in mining.TABLES else mining.TABLES:
        mining.add_command(app, name)
    if asked not in mining.TABLES:
        for module in pkgutil.iter_modules(commands.__path__):
            if others := getattr(import_module(f"{commands.__name__}.{module.name}"), "app", None):
                app.registered_commands += others.registered_commands
        app.registered_commands = [
            command
            for command in app.registered_commands
            if asked == getattr(command.callback, "__name__", "").replace("_", "-")
        ] or app.registered_commands
    return app


def _worded(message: object) -> str:
    return harmless_lines(in_command_words(str(message)))


def main() -> None:
    # Looking for cycles among the libraries' objects, as they load and at exit, slows a small job.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # What goes to a pipe or a file is UTF-8 on every system, as the rows are.
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {_worded(message)}\n"
    try:
        assembled("".join(sys.argv[1:2]))(prog_name="corrsql")
    except corrsql.Error as error:
        print(f"Error: {_worded(error)}", file=sys.stderr)
        sys.exit(2)
