"""Finds files, and hands each kind to its reader."""

import csv
import glob
import os
import re
import shutil
import zlib
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

from corrsql.engine import Run
from corrsql.errors import InputError
from corrsql.sources.files import delimited, jsonl, workbooks
from corrsql.sources.files.text import not_text, open_text
from corrsql.sources.source import Request, Source, describe

_NO_PARTITION = ("__HIVE_DEFAULT_PARTITION__", "NULL", "")
_PARTITION_TYPES = {
    "BIGINT": re.compile(r"0|-?[1-9]\d{0,17}").fullmatch,
    "DATE": re.compile(r"\d{4}-[01]\d-[0-3]\d").fullmatch,
}
# Longer text is a query, on whose slashes a glob would recurse too deeply.
_LONGEST_PATTERN = 1024
_PARQUET = b"PAR1"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def find(name: str) -> list[Path]:
    """The file of that very name, or else those that match it as a glob."""
    # Path's own methods raise for text that cannot be a path, and this may be a query.
    name = os.path.expanduser(name)  # noqa: PTH111
    if os.path.isdir(name):  # noqa: PTH112
        raise InputError(f"{name!r} is a folder. Name its files, as in '{Path(name, '*.csv')}'.")
    if os.path.exists(name):  # noqa: PTH110
        return [Path(name).absolute()]
    if len(name) >= _LONGEST_PATTERN:
        return []
    matches = map(Path, sorted(glob.glob(name, recursive=True)))  # noqa: PTH207
    return [match.absolute() for match in matches if match.is_file()]


def open_files(run: Run, paths: list[Path], label: str, request: Request) -> Source:
    run.engine.files_read.update(path.resolve() for path in paths)
    with TemporaryDirectory(prefix="corrsql_") as scratch:
        try:
            if not paths[0].is_file():
                paths = [_spool(paths[0], Path(scratch))]
            elif all(_signature(path) == _PARQUET for path in paths):
                return _open_parquet(run, paths, label)
            parts = [
                _open_file(run, path, str(path) if paths[1:] else label, request, Path(scratch))
                for path in paths
            ]
        except UnicodeError as error:
            raise not_text(label, "UTF-8", error) from error
        except (OSError, EOFError, zlib.error, csv.Error) as error:
            raise InputError(f"Cannot read {label}: {error}.") from error
    source = parts[0] if len(parts) == 1 else _stack(run, parts, label)
    run.keep(source.table)
    spelled = tuple(name for name, kind in source.columns.items() if kind == "VARCHAR")
    return replace(source, spelled=spelled, options=request.options)


def _open_parquet(run: Run, paths: list[Path], label: str) -> Source:
    names = list(map(str, paths))
    files = {"paths": names, "patterns": list(map(glob.escape, names))}
    source = describe(run, run.view("sources/files.parquet", **files, partitions={}), label)
    if partitions := _partitions(paths, label, source.columns):
        return describe(
            run, run.view("sources/files.parquet", **files, partitions=partitions), label
        )
    return source


def _partitions(
    paths: list[Path], pattern: str, columns: Iterable[str]
) -> dict[str, tuple[str, list[str | None]]]:
    """The type and the files' values of each column that folders such as `store=North` add.

    Only the folders that the pattern's wildcards match count, and never over a file's own column.
    """
    parts = Path(pattern).expanduser().parts
    root = Path(*takewhile(lambda part: not re.search(r"[*?[]", part), parts)).absolute()
    if Path(*parts).exists():
        return {}
    folders = [
        {unquote(key): unquote(value) for key, value in re.findall("([^/=]+)=([^/]*)", below)}
        for below in (path.relative_to(root).parent.as_posix() for path in paths)
    ]
    taken = set(map(str.casefold, columns))
    partitions = {}
    for name in dict.fromkeys(chain.from_iterable(folders)):
        values = [None if (v := keys.get(name)) in _NO_PARTITION else v for keys in folders]
        fits = (
            kind for kind, form in _PARTITION_TYPES.items() if all(map(form, filter(None, values)))
        )
        if name.casefold() not in taken:
            partitions[name] = next(fits, "VARCHAR"), values
    return partitions


def _spool(pipe: Path, scratch: Path) -> Path:
    """A copy of what can be read only once."""
    with pipe.open("rb") as stream, (scratch / "piped").open("wb") as copy:
        shutil.copyfileobj(stream, copy)
    return scratch / "piped"


def _signature(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(4)


def _open_file(run: Run, path: Path, label: str, request: Request, scratch: Path) -> Source:
    if _signature(path) == _PARQUET:
        raise InputError(f"{label} is Parquet, which cannot come by a pipe or among other files.")
    if _signature(path) in _WORKBOOKS:
        path = workbooks.sheet_as_csv(path, label, request, scratch / "sheet.csv")
        request = replace(request, options={"encoding": "utf-8", "separator": ","})
    text = open_text(path, label, request.options.get("encoding"), scratch / "text")
    with run.engine.blame(f"Cannot read {label}"):
        if jsonl.holds_json(text, path):
            source = jsonl.read(run, text)
        else:
            source = delimited.read(run, text, request, scratch / "tidy.csv")
    return replace(source, notes=(*text.notes, *source.notes))


def _stack(run: Run, parts: list[Source], label: str) -> Source:
    first = parts[0]
    for part in parts:
        if set(map(str.casefold, part.columns)) != set(map(str.casefold, first.columns)):
            raise InputError(
                f"{part.label} does not have the same columns as {first.label}. {part.choices} "
                "Narrow the pattern, or pass layout='lines' if each line is a basket."
            )
    with run.engine.blame(f"Cannot read {label}"):
        table = run.table("sources/files.stacked", tables=[part.table for part in parts])
    run.drop(*(part.table for part in parts))
    notes = tuple(note for part in parts for note in part.notes)
    blank_rows = sum(part.blank_rows for part in parts)
    return replace(first, table=table, label=label, notes=notes, blank_rows=blank_rows)
