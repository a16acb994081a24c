"""The options that commands share, in groups. A command takes a group as one argument."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field, is_dataclass, make_dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from corrsql import parameters
from corrsql.errors import InputError
from corrsql.option import options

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


def options_of(table: Any, *only: str) -> Any:
    """A group with an option for each of a table's parameters, or for `only` some."""
    made, nullable = [], {}
    for each, declared in options(table):
        flag = f"--{each.name.replace('_', '-')}"
        names = (
            [f"{flag}/--no-{flag[2:]}" if each.default else flag] if declared.kind == "flag" else []
        )
        kind = _TYPES.get(declared.kind, str)
        if declared.nullable:
            nullable[each.name], kind = kind, str if kind is int else kind
        text = declared.description + " May be repeated." * (kind == list[str])
        spelled = option(
            declared.panel, declared.metavar, text, *names, callback=_CALLBACKS.get(declared.kind)
        )
        if each.name in only or not only:
            # An option left at None is not passed on, so each default is the Python method's own.
            made.append((each.name, Annotated[kind | None, spelled], None))
    return make_dataclass(table.__name__, made, namespace={"nullable": nullable})


def _split(measures: list[str] | None) -> list[str] | None:
    parts = ([entry] if "=" in entry else entry.split(",") for entry in measures or ())
    return [name.strip() for names in parts for name in names] or None


_CALLBACKS = {"measures": _split}
_TYPES: dict[str, Any] = {
    **dict.fromkeys(("whole", "top"), int),
    **dict.fromkeys(("fraction", "amount", "number"), float),
    **dict.fromkeys(("names", "items", "side", "measures", "bins"), list[str]),
    "flag": bool,
}


def given(options: Any) -> dict[str, Any]:
    """A group's options that were given, so that the others keep their defaults in Python."""
    values = {name: value for name, value in asdict(options).items() if value is not None}
    for name, kind in getattr(options, "nullable", {}).items():
        if values.get(name) in ("None", ["None"]):
            values[name] = None
        elif kind is int and values.get(name, "").removeprefix("-").isdecimal():
            values[name] = int(values[name])
    return values


_FILES, _OUTPUT, _DATABASE = "Files", "Output", "Database"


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
class BasketOptions(options_of(parameters.Reading), ReadingOptions):  # type: ignore[misc]
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE",
            help="A file, folder or glob, a PostgreSQL URL, a table in --db, or a SELECT.",
        ),
    ] = field(kw_only=True)
    table: Annotated[
        str | None, option(_FILES, "NAME", "The table, or a SELECT, if SOURCE is a database.")
    ] = None

    def open(self, db: "Database") -> "Baskets":
        arguments = given(self)
        if self.bins:
            arguments["bins"] = _bins(self.bins)
        return db.baskets(**arguments)


def _bins(entries: list[str]) -> int | dict[str, list[float]]:
    try:
        if "=" not in entries[0]:
            return int(" ".join(entries))
        pairs = (entry.rsplit("=", 1) for entry in entries)
        return {name: [float(point) for point in cuts.split(",") if point] for name, cuts in pairs}
    except ValueError:
        raise InputError(
            "--bins takes one number of ranges, or a column's cuts, as in --bins age=18,65."
        ) from None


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
    filter: Annotated[
        str | None, option(_OUTPUT, "SQL", "Keep the result's rows that meet this condition.")
    ] = None
    save: Annotated[str | None, option(_OUTPUT, "NAME", "Save as tables in --db.")] = None
    replace: Annotated[
        bool,
        option(_OUTPUT, None, "Replace that saved result; without --save, any file.", "--replace"),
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

    @property
    def any_file(self) -> bool:
        """A recurring --save always has --replace, which must not then put files at risk."""
        return self.replace and self.save is None
