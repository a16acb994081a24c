"""Tells what kind of source the user gave, and opens it."""

import os
from collections.abc import Iterable
from typing import Unpack

from corrsql.arguments import unknown
from corrsql.engine import Run
from corrsql.errors import InputError
from corrsql.sources import databases, files, frames, queries, spark, syntax
from corrsql.sources.source import FileOptions, Request, Source
from corrsql.sources.values import Use, typed

_CHOICES = {"decimal": (".", ","), "date_order": ("dmy", "mdy")}


def open_source(
    run: Run,
    source: object,
    *,
    computed: Iterable[str] = (),
    labels: Iterable[str] = (),
    where: str | None = None,
    columns: Iterable[str] | None = None,
    **options: Unpack[FileOptions],
) -> Source:
    """Open `source` with numbers and dates typed. Working tables that it needs are kept.

    A file's column that could be read in two ways stays text, unless it is `computed` with or
    the condition `where` needs its values: that is an error. Codes in `labels` stay as typed.
    Of another database, only the `columns` are fetched, if any are named.
    """
    uses = {name.casefold(): Use.LABEL for name in labels}
    uses |= {name.casefold(): Use.COMPUTED for name in computed}
    if where and not run.engine.is_spark:
        # The condition tells more about its columns than that they are computed with.
        for name, use in syntax.column_uses(syntax.condition(run, where)).items():
            uses[name] = max(use, Use.LABEL) if uses.get(name) is Use.LABEL else use
    opened = open_as_saved(run, source, Request(options, tuple(uses)))
    if opened.remote:
        wanted = {name.casefold() for name in (*(columns or opened.columns), *uses)}
        opened = opened.loaded(run, [name for name in opened.columns if name.casefold() in wanted])
        run.keep(opened.table)
    return typed(
        run, opened, {name: uses.get(name.casefold(), Use.UNKNOWN) for name in opened.spelled}
    )


def find_table(run: Run, name: str) -> Source | None:
    return (spark.find_on_spark if run.engine.is_spark else queries.find_table)(run, name)


def open_as_saved(run: Run, source: object, request: Request) -> Source:
    """Open `source`, leaving a file's text as typed."""
    for option, value in request.options.items():
        if option not in FileOptions.__annotations__:
            raise TypeError(f"There is no argument {option!r}.")
        if value is not None and value not in _CHOICES.get(option, [value]):
            raise unknown(option, value, _CHOICES[option])
    name = os.fsdecode(source) if isinstance(source, str | os.PathLike) else None
    database = databases.find_database(name) if name else None
    if run.engine.is_spark and (database or request.options.get("table")):
        raise InputError("On Spark, read another database with spark.read, and pass the frame.")
    if database:
        return databases.open_table(run, database, request.options)
    syntax.check_whole(source)
    if run.engine.is_spark:
        return spark.open_on_spark(run, source)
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
