"""Other processes, for the tests of locks and faults."""

import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def holding(file, read_only=False):
    """Have another program keep a database open. Gives its process id."""
    script = "import duckdb, sys; c = duckdb.connect(sys.argv[1], {}); print(flush=True); input()"
    command = [sys.executable, "-c", script.format(read_only), str(file)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        try:
            yield holder.pid
        finally:
            holder.kill()
