"""Remembers the files that a database has read, so that nothing is written over them."""

import glob
import os
import re
from pathlib import Path

import duckdb

_FILE_NAME = re.compile(r"'((?:[^']|'')+)'|\"([^\"]+)\"|([\w./-]+\.\w+)")
_LONGEST_PATH = 1024


def files_named(source: object) -> set[Path]:
    """The files, as they are now, of a path or a glob, or of those in a query or a relation."""
    if isinstance(source, duckdb.DuckDBPyRelation):
        source = source.sql_query()
    if not isinstance(source, str | os.PathLike):
        return set()
    text = os.fsdecode(source)
    inside = ("".join(parts).replace("''", "'") for parts in _FILE_NAME.findall(text))
    # Neither a bare '*' in a query nor a long query is a glob.
    names = {name for name in (text, *inside) if name.strip("*?/") and len(name) < _LONGEST_PATH}
    return {
        Path(found).resolve()
        for name in map(os.path.expanduser, names)
        for found in glob.glob(glob.escape(name)) or glob.glob(name, recursive=True)  # noqa: PTH207
    }
