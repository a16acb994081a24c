"""Stops a search whose working tables would fill the disk.

DuckDB's own max_temp_directory_size is one setting for all of a database's connections, and the
database may be the user's. So a thread watches what is spilled, and interrupts the search.
"""

import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import duckdb

from corrsql.engine.templates import render
from corrsql.errors import LimitError

# What a search may spill for each line of its source, and each row that it is allowed to find.
BYTES_A_ROW = 200
_SECONDS_BETWEEN_LOOKS = 0.2


@contextmanager
def limited(connection: duckdb.DuckDBPyConnection, rows: int) -> Iterator[None]:
    finished, excesses = threading.Event(), []

    def watch() -> None:
        # What was there at the start belongs to the user, or to the source itself.
        least = None
        while not finished.wait(_SECONDS_BETWEEN_LOOKS):
            with suppress(duckdb.Error, OSError), connection.cursor() as cursor:
                ((spilled, folder),) = cursor.sql(render("engine/connection.spilled")).fetchall()
                least = spilled if least is None else min(least, spilled)
                grown = spilled - least
                if grown and grown > min(rows * BYTES_A_ROW, shutil.disk_usage(folder).free):
                    excesses.append(grown)
                    connection.interrupt()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    except Exception as error:
        if not excesses:
            raise
        raise LimitError(
            f"The search was stopped: its working tables had outgrown the memory by "
            f"{excesses[0] / 1e9:.2g} GB, and would go on to fill the disk. Raise min_support or "
            "min_count, or lower max_len. To let it run, raise memory_limit or max_itemsets."
        ) from error
    finally:
        finished.set()
        watcher.join()
