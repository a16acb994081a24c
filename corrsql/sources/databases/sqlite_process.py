"""A program that runs statements on a SQLite file, and writes their rows as Arrow streams.

It is a process of its own because two copies of SQLite in one process drop each other's locks, and
the user's program may have the file open. Each line of its input is a statement, as JSON. After
each stream comes a line with the statement's error, or null.
"""

import json
import sys

_BATCH_ROWS = 1 << 15


def serve(uri: str) -> None:
    sys.modules["numpy"] = None  # type: ignore[assignment]  # It would double the time to start.
    import adbc_driver_sqlite
    import pyarrow
    from adbc_driver_manager import AdbcConnection, AdbcStatement

    statement, out = None, sys.stdout.buffer
    for line in sys.stdin:
        writer, failure = None, None
        try:
            statement = statement or AdbcStatement(AdbcConnection(adbc_driver_sqlite.connect(uri)))
            statement.set_options(**{"adbc.sqlite.query.batch_rows": str(_BATCH_ROWS)})
            statement.set_sql_query(json.loads(line))
            with pyarrow.RecordBatchReader.from_stream(statement.execute_query()[0]) as batches:
                writer = pyarrow.ipc.new_stream(out, batches.schema)
                for batch in batches:
                    batch.validate(full=True)  # SQLite lets a text hold bytes that are not UTF-8.
                    writer.write(batch)
        except Exception as error:
            failure = str(error)
        (writer or pyarrow.ipc.new_stream(out, pyarrow.schema([]))).close()
        out.write(f"{json.dumps(failure)}\n".encode())
        out.flush()


if __name__ == "__main__":
    serve(sys.argv[1])
