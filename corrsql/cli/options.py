"""The options that commands share, in groups. A command takes a group as one argument."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field, is_dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from corrsql import Baskets, Database


def option(panel: str | None, metavar: str | None, text: str, *names: str, **more: Any) -> Any:
    more.setdefault("show_default", False)
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel=panel, **more)


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    """Spread the fields of each dataclass argument out as options, and gather them for the call."""

    @wraps(command)
    def gathered(**values: Any) -> None:
        _call(command, values)

    options = list(_spread(command))
    gathered.__signature__ = inspect.Signature(options)  # type: ignore[attr-defined]
    gathered.__annotations__ = {each.name: each.annotation for each in options}
    return gathered


def _spread(taker: Any) -> Iterator[inspect.Parameter]:
    for parameter in inspect.signature(taker).parameters.values():
        if is_dataclass(parameter.annotation):
            yield from _spread(parameter.annotation)
        else:
            yield parameter.replace(kind=parameter.KEYWORD_ONLY)


def _call(taker: Any, values: dict[str, Any]) -> Any:
    return taker(
        **{
            name: _call(each.annotation, values) if is_dataclass(each.annotation) else values[name]
            for name, each in inspect.signature(taker).parameters.items()
        }
    )


def given(options: Any) -> dict[str, Any]:
    """A group's options that were given, so that the others keep their defaults in Python."""
    return {name: value for name, value in asdict(options).items() if value is not None}


_INPUT, _FILES, _OUTPUT, _DATABASE = "Baskets", "Files", "Output", "Database"


@dataclass
class DatabaseOptions:
    db: Annotated[
        Path | None, option(_DATABASE, "FILE", "A DuckDB file, opened read-only unless saving.")
    ] = None
    memory_limit: Annotated[
        str | None, option(_DATABASE, "SIZE", "The memory to use before the disk, such as 2GB.")
    ] = None
    threads: Annotated[int | None, option(_DATABASE, "N", "The cores to use.")] = None


@dataclass
class ReadingOptions:
    """What settles a file that can be read in two ways."""

    encoding: Annotated[str | None, option(_FILES, "NAME", "Such as cp1252 or gbk.")] = None
    separator: Annotated[str | None, option(_FILES, "MARK", "What lies between fields.")] = None
    decimal: Annotated[str | None, option(_FILES, "MARK", "The decimal mark: . or ,")] = None
    date_order: Annotated[str | None, option(_FILES, "ORDER", "dmy or mdy.")] = None
    sheet: Annotated[str | None, option(_FILES, "NAME", "The workbook's sheet.")] = None


@dataclass
class BasketOptions(ReadingOptions):
    source: Annotated[
        str,
        typer.Argument(metavar="SOURCE", help="A file, a glob, a table in --db, or a SELECT."),
    ] = field(kw_only=True)
    basket: Annotated[
        list[str] | None, option(_INPUT, "COLUMN", "The basket's id. Repeat for several columns.")
    ] = None
    item: Annotated[
        list[str] | None, option(_INPUT, "COLUMN", "The item. Repeat for several columns.")
    ] = None
    layout: Annotated[
        str | None,
        option(_INPUT, "NAME", "lines (one basket a line) or onehot (one column an item)."),
    ] = None
    where: Annotated[str | None, option(_INPUT, "SQL", "A condition on the source's rows.")] = None
    weight: Annotated[
        str | None, option(_INPUT, "COLUMN", "How many times each basket counts.")
    ] = None

    def open(self, db: "Database") -> "Baskets":
        return db.baskets(**given(self))


@dataclass
class OutputOptions:
    output: Annotated[
        Path | None,
        option(
            _OUTPUT,
            "FILE",
            "Write .csv, .parquet, .json, .jsonl, .xlsx or .html.",
            "--output",
            "-o",
        ),
    ] = None
    save: Annotated[str | None, option(_OUTPUT, "NAME", "Save as tables in --db.")] = None
    replace: Annotated[
        bool, option(_OUTPUT, None, "Replace a saved result of that name.", "--replace")
    ] = False
    rows: Annotated[
        int, option(_OUTPUT, "N", "The rows to show on a terminal.", min=1, show_default=True)
    ] = 20
    show_levels: Annotated[
        bool,
        option(_OUTPUT, None, "Show each pass's candidates, survivors and time.", "--show-levels"),
    ] = False
    sql: Annotated[
        bool, option(_OUTPUT, None, "Print the SQL that ran, in place of the rows.", "--sql")
    ] = False
    quiet: Annotated[
        bool, option(_OUTPUT, None, "Show no summary and no progress.", "--quiet", "-q")
    ] = False
