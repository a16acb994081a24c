"""A throwaway MariaDB server on a socket of its own, for the benchmarks and the tests."""

import getpass
import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

MARIADBD = shutil.which("mariadbd", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")


@contextmanager
def server() -> Iterator[dict[str, str]]:
    """The arguments of `pymysql.connect`, for a user who may do anything to the database `test`."""
    with TemporaryDirectory() as folder:
        socket = Path(folder, "socket")
        options = ["--no-defaults", f"--datadir={folder}/data", f"--user={getpass.getuser()}"]
        install = ["mariadb-install-db", *options, "--auth-root-authentication-method=normal"]
        subprocess.run(install, check=True, capture_output=True)
        command = [MARIADBD, *options, f"--socket={socket}", "--skip-networking"]
        command += ["--character-set-server=utf8mb4", "--innodb-buffer-pool-size=512M"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            try:
                while not socket.exists() and process.poll() is None:
                    time.sleep(0.1)
                yield {"unix_socket": str(socket), "user": "root", "database": "test"}
            finally:
                process.kill()
