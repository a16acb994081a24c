"""Tells what kind of source the user gave, and opens it."""

import os
from collections.abc import Mapping

from corrsql.arguments import unknown
from corrsql.columns.uses import Use
from corrsql.engine import Ability, Run
from corrsql.errors import InputError
from corrsql.sources import databases, files, frames, own_sql, queries, syntax
from corrsql.sources.source import FileOptions, FileRequest, Source
from corrsql.sources.values import typed

_CHOICES = {"decimal": (".", ","), "date_order": ("dmy", "mdy")}


def open_source(run: Run, source: object, uses: Mapping[str, Use], options: FileOptions) -> Source:
    """Open all of `source`, with a file's numbers and dates typed as their `uses` call for.

    A column that could be read in two ways stays text; if it is computed with, that is an error.
    """
    uses = {name.casefold(): use for name, use in uses.items()}
    opened = open_as_saved(run, source, FileRequest(options, tuple(uses)))
    if opened.remote:
        opened = opened.loaded(run)
        run.keep(opened.table)
    return typed(
        run, opened, {name: uses.get(name.casefold(), Use.UNKNOWN) for name in opened.spelled}
    )


def find_table(run: Run, name: str) -> Source | None:
    catalog = run.engine.own_sql
    return own_sql.find_table(run, catalog, name) if catalog else queries.find_table(run, name)


def open_as_saved(run: Run, source: object, request: FileRequest) -> Source:
    """Open `source`, leaving a file's text as typed."""
    for option, value in request.options.items():
        if option not in FileOptions.__annotations__:
            raise TypeError(f"There is no argument {option!r}.")
        if value is not None and value not in _CHOICES.get(option, [value]):
            raise unknown(option, value, _CHOICES[option])
    name = os.fsdecode(source) if isinstance(source, str | os.PathLike) else None
    # DuckDB's connection is its cursor too.
    is_cursor = hasattr(type(source), "fetchall") and not request.options.get("table")
    database = None if is_cursor else databases.find_database(name or source)
    if database or request.options.get("table"):
        run.engine.need(Ability.OTHER_DATABASES)
    if database:
        return databases.open_table(run, database, request.options, request.mentions)
    syntax.check_whole(source)
    if catalog := run.engine.own_sql:
        return own_sql.open_any(run, catalog, source)
    if name is None:
        return frames.open_object(run, source)
    if isinstance(source, str) and (table := queries.find_table(run, name)):
        return table
    if paths := files.find(name):
        return files.open_files(run, paths, name, request)
    if not isinstance(source, str):
        raise InputError(f"There is no file {name!r}.")
    if syntax.looks_like_sql(name):
        return queries.open_query(run, name, request)
    raise queries.no_such_table(run, name)
