"""Opens Spark's tables, views, queries and data frames, without reading them."""

import os
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from corrsql.arguments import unknown
from corrsql.engine import Run
from corrsql.errors import InputError
from corrsql.sources import files, frames, syntax
from corrsql.sources.source import Source, describe

if TYPE_CHECKING:
    from corrsql.engine.spark import SparkEngine


def open_on_spark(run: Run, source: Any) -> Source:
    from pyspark.sql import DataFrame

    catalog = _engine(run).catalog
    if isinstance(source, DataFrame):
        if not catalog.can_read(source):
            raise InputError(
                "The data frame must be a batch frame of the SparkSession given to connect()."
            )
        return _open(run, source, "a data frame")
    if not isinstance(source, str | os.PathLike):
        if not isinstance(source, list | tuple) and not hasattr(source, "isetitem"):
            raise InputError(
                "On Spark, the source must be a table's name, a SELECT, a Spark or pandas data "
                f"frame or a list of lists, not {type(source).__name__}."
            )
        return frames.open_object(run, source)
    name = os.fsdecode(source)
    if table := find_on_spark(run, name):
        return table
    if syntax.looks_like_sql(name):
        return _open(run, name.strip().rstrip(";"), name.strip())
    if files.find(name) or "/" in name:
        raise InputError(
            f"On Spark, corrsql reads no files. Read {name!r} with spark.read, and pass the frame."
        )
    raise unknown("table", name, catalog.table_names())


def find_on_spark(run: Run, name: str) -> Source | None:
    if not _engine(run).catalog.has_table(name):
        return None
    return _open(run, run.engine.render("engine/rows", table=name), name)


def filtered(run: Run, source: Source, where: str | None, added: dict[str, str]) -> Source:
    """The source's rows that pass a condition, with `added` expressions, both in Spark's SQL."""
    engine = _engine(run)
    with engine.blame(syntax.ONE_CONDITION):
        for text in filter(None, [where, *added.values()]):
            engine.catalog.parse_condition(text)
    alias = source.label.rpartition(".")[2]
    select = engine.render(
        "sources/filtered",
        source=source.table,
        alias=alias if alias.isidentifier() else "source",
        where=where,
        added=added,
    )
    passing = _open(run, select, source.label + (f" where {where}" if where else ""))
    return replace(source, table=passing.table, repeatable=passing.repeatable)


def _open(run: Run, rows: Any, label: str) -> Source:
    engine = _engine(run)
    with engine.blame(f"Cannot read {label}"):
        table = engine.view(rows)
        return describe(run, table, label, repeatable=engine.catalog.is_a_large_scan(table.sql))


def _engine(run: Run) -> "SparkEngine":
    return cast("SparkEngine", run.engine)
