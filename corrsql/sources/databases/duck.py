"""Reads another DuckDB file through a connection of its own, so that nothing is attached."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import duckdb

from corrsql.engine import Engine, Run, Table, identifier
from corrsql.engine.opening import open_engine
from corrsql.errors import InputError
from corrsql.sources import syntax
from corrsql.sources.databases.base import Column, Database, select, statement, store
from corrsql.sources.source import ArrowStream

_LEAST_MEMORY = 1 << 25


class DuckFile(Database):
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
        everything = select(rows, [Column("*")], None)
        with connection.run() as run:
            syntax.one_select(run, everything, "table must be a table's name or one SELECT")
        return list(connection.columns(everything))

    def outline(self, run: Run, connection: Any, rows: str, names: dict[str, str]) -> Table:
        return self.load(run, connection, rows, names, 0)

    def load(
        self, run: Run, connection: Engine, rows: str, names: dict[str, str], limit: int | None
    ) -> Table:
        types = connection.columns(select(rows, [Column("*")], None))
        columns = {
            name: Column(
                statement("duckdb_value", column=identifier(theirs), kind=types[theirs]),
                types[theirs],
            )
            for name, theirs in names.items()
        }
        relation = connection.relation(Table.of(select(rows, [*columns.values()], limit)))
        return store(run, ArrowStream(relation.__arrow_c_stream__), columns)


def _open_files(run: Run) -> set[Path]:
    return {Path(row.path).resolve() for row in run.rows("engine/connection.databases")}
