"""A program that runs statements on a SQLite file, and writes their rows a batch at a time.

It is a process of its own because two copies of SQLite in one process drop each other's locks, and
the user's program may have the file open. An empty batch ends a statement, as does an error's text.
"""

import marshal
import pickle
import sqlite3
import sys


def serve(uri: str) -> None:
    connection = None
    while sql := pickle.load(sys.stdin.buffer):
        try:
            connection = connection or sqlite3.connect(uri, uri=True)
            cursor = connection.execute(sql)
            while rows := cursor.fetchmany(100_000):
                _send(rows)
            _send([])
        except sqlite3.Error as error:
            _send(str(error))


def _send(message: list[object] | str) -> None:
    # marshal is several times as quick as pickle, which only frames it.
    pickle.dump(marshal.dumps(message, 2), sys.stdout.buffer)
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve(sys.argv[1])
