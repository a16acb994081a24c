"""Reads another DuckDB file through a connection of its own, so that nothing is attached."""

from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import duckdb

from corrsql.engine import Engine, Run, Table
from corrsql.engine.opening import open_engine
from corrsql.engine.settings import as_typed
from corrsql.errors import InputError
from corrsql.sources import syntax
from corrsql.sources.databases.base import RemoteColumn, RemoteDatabase, select, statement, store
from corrsql.sources.source import ArrowStream

_LEAST_MEMORY = 1 << 25


class DuckFile(RemoteDatabase):
    @contextmanager
    def connect(self, run: Run) -> Iterator[Engine]:
        # The file's blocks are cached apart from the job's own memory, and are read only once.
        share = f"{max(run.engine.memory() // 4, _LEAST_MEMORY)}B"
        is_open = Path(self.address).resolve() in _open_files(run)
        try:
            engine = open_engine(
                self.address, read_only=True, memory_limit=None if is_open else share
            )
        except InputError as error:
            if not isinstance(error.__cause__, duckdb.ConnectionException):
                raise
            # This program has the file open for writing. Nothing but a SELECT is run on it.
            engine = open_engine(self.address)
        with closing(engine), engine.blame(f"Cannot read {self.label}"):
            yield engine

    def tables(self, connection: Engine) -> list[tuple[str, str, bool]]:
        return connection.fetch(statement("duckdb_tables"))[1]

    def names(self, connection: Engine, rows: str) -> list[str]:
        everything = select(rows, [RemoteColumn("*")], None)
        with connection.run() as run:
            syntax.one_select(run, everything, "table must be a table's name or one SELECT")
        return list(connection.columns(everything))

    def outline(
        self, run: Run, connection: Any, rows: str, names: dict[str, str], wanted: Collection[str]
    ) -> Table:
        return self.load(run, connection, rows, names, 0)

    def load(
        self, run: Run, connection: Engine, rows: str, names: dict[str, str], limit: int | None
    ) -> Table:
        everything = connection.relation(Table.of(select(rows, [RemoteColumn("*")], limit)))
        places = {name: everything.columns.index(theirs) for name, theirs in names.items()}
        return _load_relation(run, everything, places)


def copy_relation(run: Run, relation: duckdb.DuckDBPyRelation, names: list[str]) -> Table:
    """A working table of any connection's relation, whose columns are given these names."""
    try:
        with run.engine.registered(relation, "corrsql_relation") as name:
            rows = as_typed(run.engine.render("engine/rows", table=name))
            return run.table("sources/databases.renamed", rows=Table.of(rows), names=names)
    except duckdb.InvalidInputException:  # It belongs to another connection.
        return _load_relation(run, relation, {name: at for at, name in enumerate(names)})


def _load_relation(run: Run, relation: duckdb.DuckDBPyRelation, places: dict[str, int]) -> Table:
    """Copy columns of another connection's relation, with their types and their equality."""
    columns = {}
    for name, place in places.items():
        column, kind = f"#{place + 1}", str(relation.types[place])
        columns[name] = RemoteColumn(statement("duckdb_value", column=column, kind=kind), kind)
        if kind == "VARCHAR":
            probe = relation.limit(0).aggregate(statement("duckdb_equality", column=column))
            columns[name] = columns[name].in_one_spelling(column, *probe.fetchall()[0])
    values = (f"{each.sql} AS column_{place}" for place, each in enumerate(columns.values(), 1))
    return store(run, ArrowStream(relation.project(", ".join(values)).__arrow_c_stream__), columns)


def _open_files(run: Run) -> set[Path]:
    return {Path(row.path).resolve() for row in run.rows("engine/connection.databases")}
