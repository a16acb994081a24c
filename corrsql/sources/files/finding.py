"""Finds the files behind a path, a folder or a glob, and the columns that their folders add."""

import glob
import os
import re
from collections.abc import Iterable
from itertools import chain, takewhile
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from corrsql.errors import InputError

# Longer text is a query, on whose slashes a glob would recurse too deeply.
_LONGEST_PATTERN = 1024
# The files of these tables include old versions of their rows.
_TABLE_LOGS = {"_delta_log": "Delta", ".hoodie": "Hudi", "metadata/*.metadata.json": "Iceberg"}
_NO_PARTITION = ("__HIVE_DEFAULT_PARTITION__", "NULL", "")
_PARTITION_TYPES = {
    "BIGINT": re.compile(r"0|-?[1-9]\d{0,17}").fullmatch,
    "DATE": re.compile(r"\d{4}-[01]\d-[0-3]\d").fullmatch,
}


class Partition(NamedTuple):
    type: str
    # One for each file.
    values: list[str | None]


def find(name: str) -> list[Path]:
    """The file of that very name, those in that folder, or else those that match it as a glob."""
    # Path's own methods raise for text that cannot be a path, and this may be a query.
    name = os.path.expanduser(name)  # noqa: PTH111
    if os.path.isdir(name):  # noqa: PTH112
        return _in_folder(Path(name).absolute(), name)
    if os.path.exists(name):  # noqa: PTH110
        return [Path(name).absolute()]
    if len(name) >= _LONGEST_PATTERN:
        return []
    matches = [Path(match).absolute() for match in glob.glob(name, recursive=True)]  # noqa: PTH207
    paths = _data_files(matches, _root(name)) or [path for path in matches if path.is_file()]
    _check_no_table_log(paths, name)
    return paths


def partitions(paths: list[Path], name: str, columns: Iterable[str]) -> dict[str, Partition]:
    """The columns that folders such as `store=North` add to the files that `name` found.

    Only folders below the one named, or below a pattern's first wildcard, count, and never over
    a file's own column.
    """
    root = _root(os.path.expanduser(name))  # noqa: PTH111
    folders = [
        {unquote(key): unquote(value) for key, value in re.findall("([^/=]+)=([^/]*)", below)}
        for below in (path.relative_to(root).parent.as_posix() for path in paths)
    ]
    taken = set(map(str.casefold, columns))
    found = {}
    for key in dict.fromkeys(chain.from_iterable(folders)):
        values = [
            None if folder.get(key) in _NO_PARTITION else folder.get(key) for folder in folders
        ]
        known = list(filter(None, values))
        types = [kind for kind, fits in _PARTITION_TYPES.items() if all(map(fits, known))]
        if key.casefold() not in taken:
            found[key] = Partition(types[0] if types else "VARCHAR", values)
    return found


def _root(name: str) -> Path:
    path = Path(name)
    fixed = takewhile(lambda part: not re.search(r"[*?[]", part), path.parts)
    return (path if os.path.exists(path) else Path(*fixed)).absolute()  # noqa: PTH110


def _in_folder(folder: Path, name: str) -> list[Path]:
    found = glob.glob(f"{glob.escape(str(folder))}/**", recursive=True)  # noqa: PTH207
    paths = _data_files(map(Path, found), folder)
    _check_no_table_log(paths, name, folder)
    if not paths:
        raise InputError(f"The folder {name!r} holds no files of data.")
    return paths


def _check_no_table_log(paths: list[Path], name: str, *named: Path) -> None:
    """Refuse the files of a table whose log says which of them count, however they are reached."""
    folders = {path.parent.resolve() for path in paths if path.suffix.lower() == ".parquet"}
    for folder in {*named, *folders, *(above for each in folders for above in each.parents)}:
        for log, kind in _TABLE_LOGS.items():
            if any(folder.glob(log)):
                raise InputError(
                    f"{name!r} reads the files of a {kind} table, which may hold deleted rows "
                    "too. Read it with its own library, and pass the Arrow table or Spark frame."
                )


def _data_files(paths: Iterable[Path], root: Path) -> list[Path]:
    """Without what writers leave beside their data, such as _SUCCESS and _temporary/."""

    def is_data(path: Path) -> bool:
        parts = path.relative_to(root).parts
        is_aside = any(part.startswith(("_", "~$")) and "=" not in part for part in parts)
        return path.is_file() and not is_aside and path.stat().st_size > 0

    return sorted(filter(is_data, paths))
