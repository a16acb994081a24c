"""Opens a database file, or borrows a connection."""

import os
from pathlib import Path

import duckdb

from corrsql.arguments import optional_whole_number
from corrsql.engine.duck import Engine
from corrsql.engine.templates import render
from corrsql.errors import InputError

# DuckDB 2's own format cannot be opened by the 1.x drivers that BI tools embed.
STORAGE_VERSION = "v1.4.0"

Target = str | os.PathLike[str] | duckdb.DuckDBPyConnection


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
        return Engine(database, lent=True)
    if not isinstance(database, str | os.PathLike):
        raise InputError(
            f"connect() takes a path or a DuckDB connection, not a {type(database).__name__}."
        )

    engine = Engine(_connect(os.fspath(database), read_only), lent=False)
    try:
        # Set afterwards: options given when opening clash with the process's other connections.
        for name, value in {"autoinstall_known_extensions": False, **settings}.items():
            if value is not None:
                with engine.blame(f"{name} cannot be {value!r}"):
                    engine.fetch(render("engine/set", name=name, value=value, scope="GLOBAL"))
        engine.fetch(render("engine/set", name="enable_progress_bar", value=False, scope="SESSION"))
    except BaseException:
        engine.close()
        raise
    return engine


def _connect(path: str, read_only: bool) -> duckdb.DuckDBPyConnection:
    if path in ("", ":memory:"):
        return duckdb.connect()
    # An absolute path cannot be taken for the address of a remote database.
    file = Path(path).expanduser().absolute()
    try:
        if not file.exists():
            if read_only:
                raise InputError(f"There is no database file {path!r}.")
            duckdb.connect(file, config={"storage_compatibility_version": STORAGE_VERSION}).close()
        return duckdb.connect(file, read_only=read_only)
    except duckdb.Error as error:
        raise InputError(f"Cannot open {path!r}: {error}") from error
