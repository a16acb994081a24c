"""Reads PostgreSQL through ADBC's driver."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self
from urllib.parse import quote, unquote

from corrsql.engine import Run, Table, identifier
from corrsql.sources.databases.base import Column, Database, adbc, select, statement, store_batches

# SQLAlchemy's `postgresql+psycopg://` too. A password may hold any character, even an @.
_URL = re.compile(
    r"postgres(?:ql)?(?:\+\w+)?://(?:(?P<user>[^:/?]*):(?!\d+/)(?P<password>.*)@)?(?P<rest>.*)",
    re.IGNORECASE | re.DOTALL,
)
_PASSWORD_KEY = re.compile(r"(?<=[?&])((?:ssl)?password=)([^&]*)(&?)")
_BATCH_BYTES = 1 << 22
_WIDEST_DECIMAL = 38


class Postgres(Database):
    @classmethod
    def at(cls, text: str) -> Self | None:
        if not (url := _URL.fullmatch(text)):
            return None
        # libpq quotes what it cannot parse, so it gets each password well escaped.
        rest = _PASSWORD_KEY.sub(lambda key: key[1] + _escaped(key[2]) + key[3], url["rest"])
        shown = _PASSWORD_KEY.sub("", url["rest"]).rstrip("?&")
        if url["password"] is not None:
            rest = f"{url['user']}:{_escaped(url['password'])}@{rest}"
            shown = f"{url['user']}@{shown}"
        return cls(f"postgresql://{rest}", f"postgresql://{shown}")

    @contextmanager
    def connect(self, run: Run) -> Iterator[Any]:
        with adbc("adbc_driver_postgresql", "postgres", self, self.address) as cursor:
            cursor.execute(statement("postgres_read_only"))
            hint = {"adbc.postgresql.batch_size_hint_bytes": str(_BATCH_BYTES)}
            cursor.adbc_statement.set_options(**hint)
            yield cursor

    def tables(self, connection: Any) -> list[tuple[str, str, bool]]:
        return list(connection.execute(statement("postgres_tables")).fetchall())

    def names(self, connection: Any, rows: str) -> list[str]:
        return list(connection.adbc_execute_schema(select(rows, [Column("*")], None)).names)

    def outline(self, run: Run, connection: Any, rows: str, names: dict[str, str]) -> Table:
        # Only prepared, so it needs no right to the columns that the job will not read.
        columns = _columns(connection, rows, names)
        schema = connection.adbc_execute_schema(select(rows, [*columns.values()], None))
        return store_batches(run, schema, (), columns)

    def load(
        self, run: Run, connection: Any, rows: str, names: dict[str, str], limit: int | None
    ) -> Table:
        columns = _columns(connection, rows, names)
        reader = connection.execute(select(rows, [*columns.values()], limit)).fetch_record_batch()
        return store_batches(run, reader.schema, reader, columns)


def _escaped(password: str) -> str:
    return quote(unquote(password, errors="surrogateescape"), safe="", errors="surrogateescape")


def _columns(cursor: Any, rows: str, names: dict[str, str]) -> dict[str, Column]:
    asked = [Column(identifier(name)) for name in names.values()]
    schema = cursor.adbc_execute_schema(select(rows, asked, None))
    return dict(zip(names, map(_column, asked, schema), strict=True))


def _column(plain: Column, field: Any) -> Column:
    """How to fetch a type that the driver would deliver as something else."""
    kind = field.metadata[b"POSTGRESQL:type"].decode()
    if kind == "numeric":
        modifier = int(field.metadata.get(b"POSTGRESQL:typmod", -1)) - 4
        precision, scale = modifier >> 16, modifier & 0xFFFF
        if modifier >= 0 and scale <= precision <= _WIDEST_DECIMAL:
            return Column(plain.sql, f"DECIMAL({precision}, {scale})")
        return Column(plain.sql, declared="NUMERIC")
    if kind == "_numeric":
        return Column(plain.sql, "DOUBLE[]")
    is_opaque = "arrow.opaque" in str(field.type)
    sql = statement("postgres_value", column=plain.sql, kind=kind, is_opaque=is_opaque)
    return Column(sql, declared="NUMERIC" if kind == "money" else None)
