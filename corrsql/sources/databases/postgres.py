"""Reads PostgreSQL through ADBC's driver."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self
from urllib.parse import quote, unquote

from corrsql.engine import Run, Table, identifier
from corrsql.engine.interrupts import on_ctrl_c
from corrsql.errors import InputError
from corrsql.sources.databases.base import (
    RemoteColumn,
    RemoteDatabase,
    by_its_collation,
    select,
    statement,
    store_batches,
)

# SQLAlchemy's `postgresql+psycopg://` too.
_SCHEME = re.compile(r"postgres(?:ql)?(?:\+\w+)?://", re.IGNORECASE)
_HOST = r"(?:\[[^\]]*\]|[^@/?:,\[]*)(?::\d*)?"
# As libpq reads it wherever it can. Otherwise the password, which may then hold any character, is
# the shortest that leaves hosts, a database and a query behind it.
_URL = re.compile(
    r"(?:(?![^/]*@)|(?P<user>[^:/]*?)(?::(?P<password>.*?))?@)"
    rf"(?P<place>{_HOST}(?:,{_HOST})*(?:/[^@?]*)?)(?:\?(?P<query>\w+=.*|))?",
    re.DOTALL,
)
# An & inside a value is followed by no key.
_NEXT_KEY = re.compile(r"&(?=\w+=)")
_SECRET_KEY = re.compile(r"\w*(password|secret|pwd|_key)=", re.IGNORECASE)
_BATCH_BYTES = 1 << 22
_WIDEST_DECIMAL = 38
# The types that arrive as text, and what they are made once they have.
DECLARED = {
    **dict.fromkeys(("numeric", "money"), "NUMERIC"),
    **dict.fromkeys(("_numeric", "_money"), "NUMERIC[]"),
    **dict.fromkeys(("json", "jsonb"), "JSON"),
}
_TEXT_KINDS = ("text", "varchar", "citext")


class Postgres(RemoteDatabase):
    quotes_keep_case = True

    @classmethod
    def at(cls, text: str) -> Self | None:
        if not (scheme := _SCHEME.match(text)):
            return None
        url = _URL.fullmatch(text[scheme.end() :])
        # `host:5432/my@db` may as well be a user, a password with a slash, and a host.
        if not url or (re.match(r"\d+/", url["password"] or "") and "/" not in url["place"]):
            raise InputError(
                "Cannot tell the parts of this PostgreSQL URL apart. In a name or a password, "
                "write each @ as %40, each / as %2F and each ? as %3F."
            )
        keys = [each for each in _NEXT_KEY.split(url["query"] or "") if each]
        user = "" if url["user"] is None else _escaped(url["user"])
        password = "" if url["password"] is None else f":{_escaped(url['password'])}"

        def written(credentials: str, keys: list[str]) -> str:
            start = f"postgresql://{credentials}{'@' * bool(credentials)}{url['place']}"
            return f"{start}?{'&'.join(keys)}" if keys else start

        # libpq quotes what it cannot parse, so it gets each password well escaped.
        safe = [re.sub("(?s)(?<==).*", lambda v: _escaped(v[0]), each, count=1) for each in keys]
        handed = [s if _SECRET_KEY.match(k) else k for k, s in zip(keys, safe, strict=True)]
        shown = [each for each in keys if not _SECRET_KEY.match(each)]
        return cls(written(user + password, handed), written(user, shown))

    def name_meant(self, part: str) -> str:
        return super().name_meant(part) if part.startswith('"') else part.lower()

    @contextmanager
    def connect(self, run: Run) -> Iterator["_Session"]:
        try:
            import adbc_driver_postgresql as adbc
            import pyarrow  # noqa: F401
            from adbc_driver_manager import AdbcConnection, AdbcStatement
        except ImportError as error:
            raise InputError(
                f"Reading {self.label} needs the extra postgres: pip install 'corrsql[postgres]'."
            ) from error
        with (
            self.blamed(),
            adbc.connect(self.address) as database,
            AdbcConnection(database) as connection,
            AdbcStatement(connection) as prepared,
        ):
            connection.set_autocommit(False)
            prepared.set_options(**{"adbc.postgresql.batch_size_hint_bytes": str(_BATCH_BYTES)})
            session = _Session(prepared)
            with on_ctrl_c(session.cancel):
                prepared.set_sql_query(statement("postgres_read_only"))
                prepared.execute_update()
                yield session

    def tables(self, connection: "_Session") -> list[tuple[str, str, bool]]:
        return connection.fetch(statement("postgres_tables"))

    def names(self, connection: "_Session", rows: str) -> list[str]:
        return list(connection.schema(select(rows, [RemoteColumn("*")], None)).names)

    def outline(
        self,
        run: Run,
        connection: "_Session",
        rows: str,
        names: dict[str, str],
        wanted: Collection[str],
    ) -> Table:
        # Only prepared, so it needs no right to the columns that the job will not read.
        columns = {name: column_of(*each) for name, each in connection.fields(rows, names).items()}
        schema = connection.schema(select(rows, [*columns.values()], None))
        return store_batches(run, schema, (), columns)

    def load(
        self, run: Run, connection: "_Session", rows: str, names: dict[str, str], limit: int | None
    ) -> Table:
        columns = {}
        for name, (theirs, field) in connection.fields(rows, names).items():
            columns[name] = column_of(theirs, field)
            if type_of(field) in _TEXT_KINDS:
                columns[name] = by_its_collation(connection.fetch, rows, theirs, columns[name])
        schema, batches = connection.query(select(rows, [*columns.values()], limit))
        return store_batches(run, schema, batches, columns)


class _Session:
    """Below ADBC's DB-API, whose own handler of Ctrl-C would turn it into a failed query."""

    def __init__(self, prepared: Any) -> None:
        self._prepared = prepared

    def query(self, sql: str) -> tuple[Any, Iterator[Any]]:
        import pyarrow

        self._prepared.set_sql_query(sql)
        reader = pyarrow.RecordBatchReader.from_stream(self._prepared.execute_query()[0])
        return reader.schema, iter(reader)

    def fetch(self, sql: str) -> list[Any]:
        return [tuple(row.values()) for batch in self.query(sql)[1] for row in batch.to_pylist()]

    def schema(self, sql: str) -> Any:
        import pyarrow

        self._prepared.set_sql_query(sql)
        return pyarrow.schema(self._prepared.execute_schema())

    def fields(self, rows: str, names: dict[str, str]) -> dict[str, tuple[str, Any]]:
        """For each column, its quoted name there and its Arrow field."""
        quoted = list(map(identifier, names.values()))
        schema = self.schema(select(rows, list(map(RemoteColumn, quoted)), None))
        return dict(zip(names, zip(quoted, schema, strict=True), strict=True))

    def cancel(self) -> None:
        with suppress(Exception):
            self._prepared.cancel()


def type_of(field: Any) -> str:
    """PostgreSQL's name for the type of an Arrow field, if it came from there."""
    return str((field.metadata or {}).get(b"POSTGRESQL:type", b"").decode())


def _escaped(text: str) -> str:
    return quote(unquote(text, errors="surrogateescape"), safe="", errors="surrogateescape")


def column_of(name: str, field: Any) -> RemoteColumn:
    """How to fetch a type that the driver would deliver as something else."""
    kind = type_of(field)
    if kind == "numeric":
        modifier = int(field.metadata.get(b"POSTGRESQL:typmod", -1)) - 4
        precision, scale = modifier >> 16, modifier & 0xFFFF
        if modifier >= 0 and scale <= precision <= _WIDEST_DECIMAL:
            return RemoteColumn(name, f"DECIMAL({precision}, {scale})")
    is_opaque = "arrow.opaque" in str(field.type) and not kind.endswith("numeric")
    sql = statement("postgres_value", column=name, kind=kind, is_opaque=is_opaque)
    return RemoteColumn(sql, declared=DECLARED.get(kind))
