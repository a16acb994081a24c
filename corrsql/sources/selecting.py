"""Runs the user's conditions and expressions over a source's rows."""

import zlib
from collections.abc import Collection
from dataclasses import replace

from corrsql.columns.uses import Use, column_uses, used_as
from corrsql.engine import Run, Table
from corrsql.engine.settings import as_typed
from corrsql.errors import InputError
from corrsql.passwords import without_passwords
from corrsql.sources import own_sql, syntax
from corrsql.sources.queries import with_files_opened
from corrsql.sources.source import Fetched, FileRequest, Source
from corrsql.sources.values import find_readings

ROW_NUMBER = "corrsql_row"


def column_of(expression: str) -> str:
    """The name of the column in which `select` gives an expression's values."""
    return f"corrsql_expression_{zlib.crc32(expression.encode()):x}"


def select(
    run: Run,
    source: Source,
    where: str | None,
    expressions: Collection[str],
    *,
    numbered: bool,
    whole: Source | None = None,
) -> Source:
    """The rows that pass `where`, with a column for each expression and perhaps a ROW_NUMBER.

    The user's SQL sees a file's numbers and dates as such, and the file's columns stay as typed.
    If the source is a part of a file, the `whole` file says how its columns are read.
    """
    if not (where or expressions or numbered):
        return source
    if isinstance(source.table, Fetched) and source.table.inexact:
        texts = filter(None, [where, *expressions])
        if inexact := syntax.columns_in(run, texts, source.table.inexact):
            raise InputError(
                f"The database ignores the case of some letters in {inexact[0]!r}, and not of "
                "others, such as É. A condition on it must run there: write it in a SELECT, in "
                "table=."
            )
    label = without_passwords(source.label + (f" where {where}" if where else ""))
    added = {column_of(text): text for text in expressions}
    rows, parts = source, [*source.parts, source.table]

    def layer(table: Table, text: str | None, name: str | None, number: str | None) -> Table:
        """Each condition and expression reads a column as its own use of it calls for."""
        readings = {}
        if text:
            tree = syntax.condition(run, text)
            uses, as_text = column_uses(tree), used_as(tree, Use.TEXT)
            used = {n: uses[n.casefold()] for n in source.spelled if n.casefold() in uses}
            codes = [name for name in used if name.casefold() in as_text]
            readings = find_readings(run, whole or source, used, codes)
            statement, files = with_files_opened(
                run, syntax.FILTER + text, FileRequest(source.options)
            )
            parts.extend(file.table for file in files)
            text = statement.removeprefix(syntax.FILTER)
        return run.view(
            "sources/baskets.selected",
            source=table,
            alias=source.label.rpartition(".")[2] or "source",
            number=number,
            readings=readings,
            expression=text,
            name=name,
        )

    try:
        if (catalog := run.engine.own_sql) and (where or added):
            rows, where, added = own_sql.filtered(run, catalog, source, where, added), None, {}
            parts.append(rows.table)
        table = rows.table
        if where or numbered:
            table = layer(table, where, None, ROW_NUMBER if numbered else None)
        for name, text in added.items():
            table = layer(table, text, name, None)
        if where or added:
            table = Table.of(as_typed(run.engine.render("engine/rows", table=table)))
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
        parts=tuple(parts),
    )
