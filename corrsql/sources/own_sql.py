"""Opens tables, queries and frames on an engine that has its own SQL, without reading them."""

import os
from dataclasses import replace
from typing import Any

from corrsql.arguments import unknown
from corrsql.engine import Ability, OwnSql, Run
from corrsql.errors import InputError
from corrsql.sources import files, frames, syntax
from corrsql.sources.source import Source, describe


def open_any(run: Run, catalog: OwnSql, source: Any) -> Source:
    if catalog.is_its_frame(source):
        return _open(run, catalog, source, "a data frame")
    if isinstance(source, list | tuple) or hasattr(source, "isetitem"):
        return frames.open_object(run, source)
    if not isinstance(source, str | os.PathLike):
        engine = run.engine.dialect.title()
        raise InputError(
            f"On {engine}, the source must be a table's name, a SELECT, a {engine} or pandas data "
            f"frame or a list of lists, not {type(source).__name__}."
        )
    name = os.fsdecode(source)
    if table := find_table(run, catalog, name):
        return table
    if syntax.looks_like_sql(name):
        return _open(run, catalog, name.strip().rstrip(";"), name.strip())
    if files.find(name) or "/" in name:
        run.engine.need(Ability.FILES)
    raise unknown("table", name, catalog.table_names())


def find_table(run: Run, catalog: OwnSql, name: str) -> Source | None:
    if not catalog.has_table(name):
        return None
    return _open(run, catalog, run.engine.render("engine/rows", table=name), name)


def filtered(
    run: Run, catalog: OwnSql, source: Source, where: str | None, added: dict[str, str]
) -> Source:
    """The source's rows that pass a condition, with the `added` expressions."""
    with run.blame(syntax.ONE_CONDITION):
        for text in filter(None, [where, *added.values()]):
            catalog.parse_condition(text)
    alias = source.label.rpartition(".")[2]
    select = run.engine.render(
        "sources/filtered",
        source=source.table,
        alias=alias if alias.isidentifier() else "source",
        where=where,
        added=added,
    )
    passing = _open(run, catalog, select, source.label + (f" where {where}" if where else ""))
    return replace(source, table=passing.table, repeatable=passing.repeatable)


def _open(run: Run, catalog: OwnSql, rows: Any, label: str) -> Source:
    with run.blame(f"Cannot read {label}"):
        table = catalog.view(rows)
        return describe(run, table, label, repeatable=catalog.is_worth_rereading(table))
