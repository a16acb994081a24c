"""Looks at a file without costing the program its lock on it.

When a process closes any descriptor of a file, POSIX drops all of its locks on that file. Another
process can then write to a database that this one is writing to, and rows are lost.
"""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path

_SIGNATURES = {"SQLite": re.compile(rb"SQLite format 3\0"), "DuckDB": re.compile(rb"(?s).{8}DUCK")}
_START = 16


def descriptors(path: Path) -> list[int]:
    """Those by which this process has the file open. Windows has none to list, and needs none."""
    found = []
    with suppress(OSError):
        wanted = path.stat()
        for name in os.listdir("/dev/fd"):  # noqa: PTH208
            with suppress(OSError):
                if os.path.samestat(os.fstat(int(name)), wanted):
                    found.append(int(name))
    return found


def first_bytes(path: Path) -> bytes:
    """The start of an ordinary file, by way of the program's own descriptor if it has one."""
    for descriptor in descriptors(path):
        with suppress(OSError):
            return os.pread(descriptor, _START, 0)
    with path.open("rb") as stream:
        return stream.read(_START)


def database_kind(start: bytes) -> str | None:
    """The database, SQLite or DuckDB, whose files start with these bytes."""
    return next((kind for kind, sign in _SIGNATURES.items() if sign.match(start)), None)


def restore_duckdb_lock(path: Path) -> None:
    """DuckDB drops its own lock when it opens and closes a file that it also has attached."""
    if sys.platform != "win32" and (held := descriptors(path)):
        import fcntl

        # Only a descriptor that was opened for writing can take the exclusive lock.
        for kind in (fcntl.LOCK_EX, fcntl.LOCK_SH):
            for descriptor in held:
                with suppress(OSError):
                    fcntl.lockf(descriptor, kind | fcntl.LOCK_NB)
                    return
