"""Opens a database file, or borrows a connection or a SparkSession."""

import os
import re
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, cast
from weakref import WeakKeyDictionary

import duckdb

from corrsql.arguments import optional_whole_number
from corrsql.engine.base import Engine
from corrsql.engine.duck import DuckEngine
from corrsql.engine.locks import database_kind, first_bytes, restore_duckdb_lock
from corrsql.errors import InputError

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

# DuckDB 2's own format cannot be opened by the 1.x drivers that BI tools embed.
STORAGE_VERSION = "v1.4.0"
# Alone or before a name, a database that has no file.
MEMORY = ":memory:"

Target: TypeAlias = "str | os.PathLike[str] | duckdb.DuckDBPyConnection | SparkSession"

_HOLDER = re.compile(r"(?:lock is held|already open) in\s+(.*?\(PID \d+\)(?: by user [^\s.]+)?)")

# A program's connections to one database share its limits. For each open engine, by database and
# setting: the value that the engine asked for, and the one from before any engine asked.
_limits: WeakKeyDictionary[Engine, dict[tuple[object, str], tuple[Any, Any]]] = WeakKeyDictionary()
_opening = threading.Lock()


def open_engine(
    database: Target,
    *,
    read_only: bool = False,
    memory_limit: str | None = None,
    threads: int | None = None,
) -> Engine:
    settings = {"memory_limit": memory_limit, "threads": optional_whole_number("threads", threads)}
    if isinstance(database, duckdb.DuckDBPyConnection):
        if read_only or any(settings.values()):
            raise InputError(
                "corrsql leaves a lent connection's settings alone. Set read_only, memory_limit "
                "and threads on the connection itself, or pass a path."
            )
        return DuckEngine(database, lent=True)
    if type(database).__name__ == "SparkSession":
        from corrsql.engine.spark import SparkEngine

        if read_only or any(settings.values()):
            raise InputError(
                "read_only, memory_limit and threads are DuckDB's. Configure the SparkSession."
            )
        return SparkEngine(cast("SparkSession", database))
    if not isinstance(database, str | os.PathLike):
        raise InputError(
            "connect() takes a path, a DuckDB connection or a SparkSession, not a "
            f"{type(database).__name__}."
        )

    with _opening:
        engine = _connect(os.fspath(database), read_only)
    try:
        # Set afterwards: options given when opening clash with the process's other connections.
        _limit(engine, os.fspath(database), {"autoinstall_known_extensions": False, **settings})
        engine.connection.configure("enable_progress_bar", False)
    except BaseException:
        engine.close()
        raise
    return engine


def lock_holder(error: BaseException) -> str | None:
    """The program that has a file open, if that is what `error` is about."""
    found = _HOLDER.search(str(error))
    return found[1] if found else "another program" if "set lock on" in str(error) else None


def _limit(engine: DuckEngine, path: str, settings: dict[str, Any]) -> None:
    """Change the whole database's settings until `engine` closes."""
    database: object = path if path.startswith(MEMORY) else Path(path).expanduser().resolve()
    if path in ("", MEMORY):
        database = object()

    def others(name: str) -> list[tuple[Any, Any]]:
        return [asked[database, name] for asked in _limits.values() if (database, name) in asked]

    def lift() -> None:
        with _opening, suppress(duckdb.Error):  # The configuration may have been locked since.
            for (_, name), (_, original) in _limits.pop(engine, {}).items():
                if still := others(name):
                    engine.connection.configure(name, still[-1][0], "GLOBAL")
                else:
                    engine.connection.put_back(name, original, "GLOBAL")

    with _opening:
        _limits[engine] = {}
        engine.before_closing = lift
        for name, value in settings.items():
            if value is not None:
                original = earlier[0][1] if (earlier := others(name)) else engine.setting(name)
                with engine.blame(f"{name} cannot be {value!r}"):
                    engine.connection.configure(name, value, "GLOBAL")
                _limits[engine][database, name] = value, original


def _connect(path: str, read_only: bool) -> DuckEngine:
    if not path or path.startswith(MEMORY):
        return DuckEngine(duckdb.connect(path), lent=False)
    # An absolute path cannot be taken for the address of a remote database.
    file = Path(path).expanduser().absolute()
    if read_only and not file.exists():
        raise InputError(f"There is no database file {path!r}.")
    try:
        if not file.exists():
            duckdb.connect(file, config={"storage_compatibility_version": STORAGE_VERSION}).close()
        # DuckDB would open a CSV file as a database in memory, and fetch an extension for SQLite.
        if not file.is_file() or database_kind(first_bytes(file)) != "DuckDB":
            raise InputError(
                f"{path!r} is not a DuckDB database. A file of data is given as the source."
            )
        return DuckEngine(_locked(file, read_only), lent=False, file=file)
    except (duckdb.Error, OSError) as error:
        raise InputError(_why_not_opened(path, read_only, error)) from error


def _locked(file: Path, read_only: bool) -> duckdb.DuckDBPyConnection:
    try:
        return duckdb.connect(file, read_only=read_only)
    finally:
        restore_duckdb_lock(file)


def _why_not_opened(path: str, read_only: bool, error: Exception) -> str:
    if holder := lock_holder(error):
        way_out = (
            "Close it there, or wait until it has finished writing."
            if read_only
            else "Close it there, or open it read-only and export the result in place of saving it."
        )
        return (
            f"{path!r} is locked by {holder}. {way_out} A dashboard should read a copy made by "
            "`corrsql publish`, which leaves this file free."
        )
    if isinstance(error, duckdb.ConnectionException):
        return (
            f"{path!r} is open in this program with other settings, such as read-only. Close that "
            "connection, or pass it to connect() in place of the path."
        )
    return f"Cannot open {path!r}: {error}"
