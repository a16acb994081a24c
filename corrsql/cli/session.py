"""Runs a command's job: opens the database, shows progress, and delivers the result."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import corrsql
from corrsql.cli.options import DatabaseOptions, OutputOptions
from corrsql.cli.wording import in_command_words
from corrsql.errors import InputError
from corrsql.report.blocks import Block, harmless, harmless_lines
from corrsql.report.terminal import as_text

if TYPE_CHECKING:
    from corrsql import Database, Result
    from corrsql.engine import Run


def produce(
    database: DatabaseOptions,
    output: OutputOptions,
    job: Callable[["Database"], "Result"],
    *,
    include_sql: bool = False,
    then: Callable[["Result"], "Result"] = lambda result: result,
) -> None:
    """Run `job`, filter its result, do what comes `then`, and save, export and show the rows."""
    if output.save is not None and database.db is None:
        raise InputError("--save needs a database file to save in. Add --db FILE.")
    with opened(database, writing=output.save is not None) as db:
        _check_ahead(db, output)
        with progress(db, quiet=output.quiet) as step:
            result = job(db)
            result = then(result if output.filter is None else result.filter(output.filter))
            if output.save is not None:
                step(f"Saving {output.save}")
                result.save(output.save, replace=output.replace)
            if output.output:
                step(f"Writing {output.output}")
                with _explaining_replace(output):
                    result.export(output.output, include_sql=include_sql, replace=output.any_file)
        with db.engine.run() as run:
            _show(run, result, output)


def opened(options: DatabaseOptions, *, writing: bool = False) -> "Database":
    """A file is opened read-only unless `writing`, so that others can read it meanwhile."""
    from corrsql.engine.opening import open_engine

    path = str(options.db or ":memory:")
    # DuckDB starts on one core while the rest of corrsql is imported on another.
    with ThreadPoolExecutor(1) as pool:
        engine = pool.submit(
            open_engine,
            path,
            read_only=not writing and not path.startswith(":memory:"),
            memory_limit=options.memory_limit,
            threads=options.threads,
        )
        return corrsql.Database(engine.result())


@contextmanager
def progress(db: "Database", *, quiet: bool = False) -> Iterator[Callable[[str], None]]:
    """Show the engine's steps, and those passed to the function given, on a terminal."""
    if quiet or not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(16), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True) as display:
        task = display.add_task("Reading", total=None)

        def step(message: str) -> None:
            display.update(task, description=harmless(message), refresh=True)

        db.engine.on_progress = step
        try:
            yield step
        finally:
            db.engine.on_progress = None


def say(blocks: Iterable[Block], *, aside: bool = False) -> None:
    """Print an account: to standard error if it is an `aside` to the rows."""
    stream = sys.stderr if aside else sys.stdout
    colour = stream.isatty() and not os.environ.get("NO_COLOR")
    print(as_text(blocks, colour=colour), file=stream, flush=True)


def _check_ahead(db: "Database", output: OutputOptions) -> None:
    """Refuse a condition, a name or a path now, rather than after a long search."""
    from corrsql.analysis.refining import check_condition
    from corrsql.api.result import file_ending
    from corrsql.storage import check_name
    from corrsql.storage.files import destination
    from corrsql.storage.overwriting import check_replaceable

    with db.engine.run() as run:
        if output.filter is not None:
            check_condition(run, output.filter)
        if output.save is not None:
            check_name(run, output.save, replace=output.replace)
        if output.output:
            target = destination(output.output)
            file_ending(output.output)
            with _explaining_replace(output):
                check_replaceable(target, replace=output.any_file)


@contextmanager
def _explaining_replace(output: OutputOptions) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if output.replace == output.any_file:
            raise
        raise InputError(f"{error} Beside --save, --replace replaces no file.") from error


def _show(run: "Run", result: "Result", output: OutputOptions) -> None:
    from corrsql.report.preview import preview
    from corrsql.report.summary import level_blocks, summary_blocks

    asides: list[Block] = []
    if not output.quiet:
        notes = set(result.summary.notes)
        asides += [
            in_command_words(block) if isinstance(block, str) and block in notes else block
            for block in summary_blocks(run, result.output)
        ]
        asides += [f"Saved as {output.save!r}."] if output.save else []
        asides += [f"Wrote {str(output.output)!r}."] if output.output else []
    if output.show_levels:
        asides += level_blocks(result.summary)
    if asides:
        say(asides, aside=True)
    if output.sql:
        print(harmless_lines(result.sql) if sys.stdout.isatty() else result.sql, end="")
    elif sys.stdout.isatty():
        if blocks := preview(run, result.output, output.rows):
            print()
            say(blocks)
    elif not output.output:
        _pipe(result)


def _pipe(result: "Result") -> None:
    # By way of a file, because opening /dev/stdout anew would empty a file that is appended to.
    with TemporaryDirectory(prefix="corrsql-") as folder:
        rows = Path(folder, "rows.csv")
        result.export(rows)
        try:
            with rows.open("rb") as written:
                shutil.copyfileobj(written, sys.stdout.buffer)
            sys.stdout.flush()
        except OSError as error:
            # What is still buffered must not fail again when Python exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            # A reader such as `head` may stop when it has enough.
            if not isinstance(error, BrokenPipeError):
                raise InputError(f"Cannot write the rows: {error.strerror}.") from error
