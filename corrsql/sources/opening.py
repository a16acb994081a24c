"""Tells what kind of source the user gave, and opens it."""

import os
from collections.abc import Sequence
from typing import Unpack

from corrsql.engine import Run
from corrsql.errors import InputError
from corrsql.sources import files, frames, queries
from corrsql.sources.source import FileOptions, Source


def open_source(run: Run, source: object, **options: Unpack[FileOptions]) -> Source:
    """Open `source` with numbers and dates typed. Working tables that it needs are kept."""
    return open_as_saved(run, source, options)


def open_as_saved(
    run: Run,
    source: object,
    options: FileOptions,
    names: Sequence[str] = (),
    headed: bool | None = True,
) -> Source:
    """Open `source`, leaving a file's text as typed.

    The `names` help to find a file's header. A file that is not `headed` has one basket a line,
    and comes as one column of lists. With None, its first lines decide.
    """
    if not isinstance(source, str | os.PathLike):
        return frames.open_object(run, source)
    name = os.fsdecode(source)
    if isinstance(source, str) and (table := queries.find_table(run, name)):
        return table
    if paths := files.find(name):
        return files.open_files(run, paths, name, options, names, headed)
    if not isinstance(source, str):
        raise InputError(f"There is no file {name!r}.")
    if queries.looks_like_sql(name):
        return queries.open_query(run, name)
    raise queries.no_such_table(run, name)
