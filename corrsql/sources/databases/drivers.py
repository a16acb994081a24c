"""What DB-API leaves to each driver: whose SQL it speaks, how it streams, its transaction."""

import re
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from typing import Any

from corrsql.sources.databases.base import statement

# By sqlglot's name for a dialect, the further names under which a driver or a server goes.
_ALIASES = {
    "mysql": "maria",
    "postgres": "psycopg|pg8000",
    "tsql": "mssql|sql server|pytds",
}
_ODBC_DBMS_NAME = 17


def is_connection(source: object) -> bool:
    # A data frame answers to the names of its columns, so its class is asked.
    names = ("cursor", "raw_connection", "get_bind", "exec_driver_sql")
    return any(hasattr(type(source), name) for name in names)


@contextmanager
def connection_of(source: Any) -> Iterator[Any]:
    """The driver's own connection, behind any engine, session or connection of SQLAlchemy."""
    if type(getattr(source, "pool", None)).__name__ == "StaticPool":
        # All share its one connection, which handing back would roll back.
        yield source.pool.connection.driver_connection
    elif hasattr(source, "raw_connection"):
        with closing(source.raw_connection()) as pooled:
            yield pooled.driver_connection
    elif hasattr(source, "cursor"):
        yield getattr(source, "driver_connection", source)
    elif not hasattr(source, "get_bind"):
        yield source.connection.driver_connection
    else:
        with nullcontext() if source.in_transaction() else closing(source.begin()):
            yield source.connection().connection.driver_connection


def dialect_of(connection: Any) -> str:
    """As sqlglot names it; empty for standard SQL."""
    from sqlglot.dialects.dialect import Dialects

    vendor = " ".join(kind.__module__ for kind in type(connection).__mro__)
    if hasattr(connection, "adbc_get_info"):
        vendor = connection.adbc_get_info()["vendor_name"]
    elif hasattr(connection, "getinfo"):
        vendor = connection.getinfo(_ODBC_DBMS_NAME)
    patterns = {each.value: each.value for each in Dialects if each.value}
    patterns |= {name: f"{name}|{aliases}" for name, aliases in _ALIASES.items()}
    return next((name for name in patterns if re.search(patterns[name], vendor, re.I)), "")


def streaming_cursor(connection: Any) -> Any:
    """The plain cursors of these drivers would hold all the rows in memory."""
    packages = {kind.__module__.partition(".")[0] for kind in type(connection).__mro__}
    if mysql := packages & {"pymysql", "MySQLdb"}:
        return connection.cursor(sys.modules[f"{mysql.pop()}.cursors"].SSCursor)
    if packages & {"psycopg", "psycopg2"}:
        return connection.cursor(name="corrsql_rows", withhold=connection.autocommit)
    return connection.cursor(buffered=False) if "mariadb" in packages else connection.cursor()


@contextmanager
def transaction_kept(connection: Any, dialect: str) -> Iterator[None]:
    """A transaction that is open stays open, and one that the block begins is ended."""
    was_open, is_marked = _in_transaction(connection, dialect), False
    if dialect == "postgres" and was_open is not False:
        # There, a statement that fails would abort it. Without one, this is refused.
        with suppress(Exception):
            _execute(connection, "SAVEPOINT corrsql")
            is_marked = True
    try:
        yield
    finally:
        with suppress(Exception):  # A connection that broke has raised its own error.
            if is_marked:
                _execute(connection, "ROLLBACK TO SAVEPOINT corrsql")
                _execute(connection, "RELEASE SAVEPOINT corrsql")
            elif was_open is False and _in_transaction(connection, dialect):
                connection.rollback()


def fault_of(connection: Any, sql: str) -> str | None:
    """Why PostgreSQL would refuse a statement, found without harm to an open transaction.

    ADBC's driver cannot go back to a savepoint once a statement has failed.
    """
    if not _in_transaction(connection, "postgres"):
        return None
    with closing(connection.cursor()) as cursor:
        cursor.execute(statement("postgres_hold"), [sql]).fetchall()
        cursor.execute(statement("postgres_try"))
        return cursor.execute(statement("postgres_held")).fetchall()[0][0] or None


def _in_transaction(connection: Any, dialect: str) -> bool | None:
    """None if the driver does not say."""
    if hasattr(connection, "server_status"):
        _execute(connection, "DO 0")  # MySQL's drivers do not renew the status after a SELECT.
        return bool(connection.server_status & 1)
    if dialect == "postgres" and hasattr(connection, "adbc_connection"):
        status = connection.adbc_connection.get_option("adbc.postgresql.transaction_status")
        return bool(status != "idle")
    status = getattr(getattr(connection, "info", None), "transaction_status", None)
    status = getattr(connection, "in_transaction", status)
    return bool(status) if isinstance(status, int) else None


def _execute(connection: Any, sql: str) -> None:
    with closing(connection.cursor()) as cursor:
        cursor.execute(sql)
