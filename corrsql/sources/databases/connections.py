"""Reads any database through a connection that the user has opened: DB-API, ADBC or SQLAlchemy."""

import re
from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import compress
from typing import Any, NamedTuple

import duckdb

from corrsql.engine import Run, Table
from corrsql.errors import InputError
from corrsql.sources import syntax
from corrsql.sources.databases import drivers
from corrsql.sources.databases.base import RemoteColumn, RemoteDatabase, statement, store_batches
from corrsql.sources.databases.duck import copy_relation
from corrsql.sources.databases.postgres import column_of
from corrsql.sources.objects import batches_of, load_batches
from corrsql.sources.values import fitted

_FIRST_ROWS = 1_000
# By their numbers, those that DB-API drivers give as padded text, or with a currency.
_POSTGRES_TYPES = {1042: "bpchar", 790: "money"}
# The type in which a value must have arrived, for its column to take a declared kind.
_ARRIVES_AS = {"BOOLEAN": "BIGINT"}


class Session(NamedTuple):
    connection: Any
    dialect: str

    @property
    def is_adbc(self) -> bool:
        return hasattr(self.connection, "adbc_get_info")

    @property
    def is_duckdb(self) -> bool:
        """Its cursor is another connection, which would not see the user's own changes."""
        return self.dialect == "duckdb" and hasattr(self.connection, "sql")

    def quoted(self, name: str) -> str:
        from sqlglot import exp

        return exp.to_identifier(name, quoted=True).sql(self.dialect)

    def select(self, rows: str, columns: Collection[str], limit: int | None) -> str:
        """sqlglot spells the limit. What the user wrote is passed on as it is."""
        from sqlglot import exp

        named = [
            each if each == "*" else f"{each} AS column_{n}" for n, each in enumerate(columns, 1)
        ]
        query = exp.select(*map(exp.var, named)).from_(exp.Table(this=exp.var(rows)))
        return (query if limit is None else query.limit(limit)).sql(self.dialect)

    @contextmanager
    def executed(self, sql: str) -> Iterator[Any]:
        if (
            self.is_adbc
            and self.dialect == "postgres"
            and (fault := drivers.fault_of(self.connection, sql))
        ):
            raise OSError(fault)
        with closing(drivers.streaming_cursor(self.connection)) as cursor:
            cursor.execute(sql)
            yield cursor

    def fetch(self, sql: str) -> list[Any]:
        with self.executed(sql) as cursor:
            return [row for rows in batches_of(cursor) for row in rows]


class OpenConnection(RemoteDatabase):
    @contextmanager
    def connect(self, run: Run) -> Iterator[Session]:
        with self.blamed(), ExitStack() as stack:
            yield self.session(stack)

    def session(self, stack: ExitStack) -> Session:
        connection = stack.enter_context(drivers.connection_of(self.address))
        session = Session(connection, drivers.dialect_of(connection))
        stack.enter_context(drivers.transaction_kept(*session))
        return session

    def tables(self, connection: Session) -> list[tuple[str, str, bool]] | None:
        return None

    def as_typed(self, connection: Session, table: str) -> str:
        """In quotes, as a name may be a keyword. A plain word has the letter case that it means."""
        from sqlglot import Dialect

        rule = Dialect.get_or_raise(connection.dialect).normalization_strategy.name
        fold = {"LOWERCASE": str.lower, "UPPERCASE": str.upper}.get(rule, str)

        def written(part: str) -> str:
            if not part.isidentifier():
                return connection.quoted(syntax.unquoted(part))
            return connection.quoted(fold(part)) if connection.dialect else part

        parts = syntax.name_parts(re.sub(r"[`\[\]]", '"', table), quoted=True) or [table]
        return ".".join(map(written, parts))

    def names(self, connection: Session, rows: str) -> list[str]:
        from sqlglot import TokenError, TokenType, tokenize

        try:
            kinds = {token.token_type for token in tokenize(rows, connection.dialect)}
        except TokenError as error:
            raise InputError("The SELECT in table= has a quote that is not closed.") from error
        if TokenType.SEMICOLON in kinds:
            raise InputError("table must be a table's name or one SELECT.")
        everything = connection.select(rows, ["*"], 0)
        if connection.is_duckdb:
            duckdb.extract_statements(everything)  # There, bad syntax would abort a transaction.
            return list(connection.connection.sql(everything).columns)
        with connection.executed(everything) as cursor:
            cursor.fetchall()  # Some cursors know their columns only then.
            return [column[0] for column in cursor.description]

    def outline(
        self,
        run: Run,
        connection: Session,
        rows: str,
        names: dict[str, str],
        wanted: Collection[str],
    ) -> Table:
        """DB-API has no common types, so the first rows show those of the `wanted` columns."""
        asked = {name: theirs for name, theirs in names.items() if name in wanted} or names
        first = self.load(run, connection, rows, asked, _FIRST_ROWS)
        filled = run.row("sources/databases.filled", rows=first, names=asked)
        types = dict(compress(run.columns(first).items(), filled))
        return run.view("sources/databases.outline", names=names, types=types)

    def load(
        self, run: Run, connection: Session, rows: str, names: dict[str, str], limit: int | None
    ) -> Table:
        columns = self.columns(connection, rows, names)
        sql = connection.select(rows, [column.sql for column in columns.values()], limit)
        if connection.is_duckdb:
            return copy_relation(run, connection.connection.sql(sql), list(names))
        with connection.executed(sql) as cursor:
            if connection.is_adbc:
                reader = cursor.fetch_record_batch()
                return store_batches(run, reader.schema, reader, columns)
            table, kinds = load_batches(run, batches_of(cursor), list(names))
        types = run.columns(table)
        declared = {
            name: column.type if kinds.get(name) == "EMPTY" else column.declared
            for name, column in columns.items()
            if types[name] == _ARRIVES_AS.get(column.declared or "", "VARCHAR")
        }
        return fitted(run, table, kinds | {name: kind for name, kind in declared.items() if kind})

    def columns(
        self, connection: Session, rows: str, names: dict[str, str]
    ) -> dict[str, RemoteColumn]:
        """How to ask for each, so that it arrives as what it is."""
        quoted = {name: connection.quoted(theirs) for name, theirs in names.items()}
        if connection.dialect == "sqlite" and connection.is_adbc:
            (mixed,) = connection.fetch(
                statement("sqlite_mixed", rows=rows, columns=quoted.values())
            )
            if name := next(compress(names, mixed), None):
                raise InputError(
                    f"{name!r} mixes fractions with text or long integers, which ADBC's driver "
                    "would round. Name the SQLite file as the source, or pass a sqlite3 connection."
                )
        if connection.dialect != "postgres":
            return {name: RemoteColumn(sql) for name, sql in quoted.items()}
        with connection.executed(connection.select(rows, quoted.values(), 0)) as cursor:
            if connection.is_adbc:
                fields = cursor.fetch_arrow_table().schema
                return dict(zip(names, map(column_of, quoted.values(), fields), strict=True))
            cursor.fetchall()
            kinds = [_POSTGRES_TYPES.get(column[1], "") for column in cursor.description]
        return {
            name: RemoteColumn(statement("postgres_value", column=sql, kind=kind, is_opaque=False))
            for (name, sql), kind in zip(quoted.items(), kinds, strict=True)
        }
