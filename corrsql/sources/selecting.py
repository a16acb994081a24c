"""Runs the user's conditions and expressions over a source's rows."""

import zlib
from collections.abc import Collection
from dataclasses import replace

from corrsql.engine import Run, Table
from corrsql.engine.settings import as_typed
from corrsql.errors import InputError, without_passwords
from corrsql.sources import spark, syntax
from corrsql.sources.queries import with_files_opened
from corrsql.sources.source import Request, Source
from corrsql.sources.values import Use, find_readings

ROW_NUMBER = "corrsql_row"


def column_of(expression: str) -> str:
    """The name of the column in which `select` gives an expression's values."""
    return f"corrsql_expression_{zlib.crc32(expression.encode()):x}"


def select(
    run: Run, source: Source, where: str | None, expressions: Collection[str], *, numbered: bool
) -> Source:
    """The rows that pass `where`, with a column for each expression and perhaps a ROW_NUMBER.

    The user's SQL sees a file's numbers and dates as such, and the file's columns stay as typed.
    """
    if not (where or expressions or numbered):
        return source
    label = without_passwords(source.label + (f" where {where}" if where else ""))
    added = {column_of(text): text for text in expressions}
    uses: dict[str, Use] = {}
    opened: list[Source] = []

    def checked(text: str) -> str:
        for name, use in syntax.condition_uses(run, text).items():
            uses[name] = max(use, uses.get(name, use))
        statement, files = with_files_opened(run, syntax.FILTER + text, Request(source.options))
        opened.extend(files)
        return statement.removeprefix(syntax.FILTER)

    rows = source
    try:
        if run.engine.is_spark and (where or added):
            rows, where, added = spark.filtered(run, source, where, added), None, {}
        where, added = where and checked(where), {name: checked(added[name]) for name in added}
        used = {name: uses[name.casefold()] for name in source.spelled if name.casefold() in uses}
        statement = run.engine.render(
            "sources/baskets.selected",
            source=rows.table,
            alias=source.label.rpartition(".")[2] or "source",
            number=ROW_NUMBER if numbered else None,
            readings=find_readings(run, source, used),
            where=where,
            added=added,
        )
        table = Table.of(as_typed(statement) if where or added else statement)
        with run.engine.blame(f"Cannot read {label}"):
            columns = run.columns(table)
    except InputError as error:
        raise InputError(f"{error}\n{source.choices}") from error
    return replace(
        rows,
        table=table,
        columns=columns,
        label=label,
        repeatable=rows.repeatable and not (where or added),
        sparse=None,
        parts=(*rows.parts, rows.table, *(file.table for file in opened)),
    )
