"""A database to mine, and the way to open one."""

from types import TracebackType
from typing import Self

from corrsql.engine import Engine
from corrsql.engine.opening import Target, open_engine


class Database:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def close(self) -> None:
        """Drop the working tables, and close the connection unless it was lent."""
        self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.close()


def connect(
    database: Target = ":memory:",
    *,
    read_only: bool = False,
    memory_limit: str | None = None,
    threads: int | None = None,
) -> Database:
    """Open a DuckDB file, creating it if need be, or borrow an open connection."""
    return Database(
        open_engine(database, read_only=read_only, memory_limit=memory_limit, threads=threads)
    )
