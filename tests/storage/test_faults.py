"""A process that dies, or runs out of disk, part of the way through a write.

A limit on the size of files stands for both: a write past it fails, as on a full disk, or, with
the signal left at its default, kills the process there and then.
"""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

import corrsql
from tests.made import made

pytest.importorskip("resource")

SCRIPT = """
import os, resource, signal, sys, corrsql
from tests.made import made
folder, fault, action = sys.argv[1:]
os.chdir(folder)
db = corrsql.connect("shop.duckdb")
columns = "[md5(i::TEXT)] AS itemset, 1 AS length, i AS count, 1 AS support"
result = made(db, f"SELECT {columns} FROM range(30000) t(i)", "itemsets")
if "publish" in action:
    result.save("weekly", replace=True)
signal.signal(signal.SIGXFSZ, signal.SIG_DFL if fault == "killed" else signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))
try:
    eval(action)
except corrsql.InputError as error:
    print(error, flush=True)
    os._exit(2)
"""
ACTIONS = [
    "db.publish('out.duckdb')",
    "db.publish('out')",
    *(f"result.export('out.{ending}')" for ending in ("csv", "parquet", "json", "xlsx")),
]
FAULTS = {"killed": -signal.SIGXFSZ, "full": 2}


def fail(folder, fault, action):
    command = [sys.executable, "-c", SCRIPT, str(folder), fault, action]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert done.returncode == FAULTS[fault], done.stderr
    assert fault == "killed" or "too large" in done.stdout


@pytest.fixture
def earlier(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with corrsql.connect("shop.duckdb") as db:
        result = made(
            db, "SELECT ['earlier'] AS itemset, 1 AS length, 1 AS count, 1 AS support", "itemsets"
        )
        result.save("weekly")
        yield db, result


@pytest.mark.parametrize("fault", FAULTS)
def test_a_failed_save_leaves_the_earlier_one(earlier, tmp_path, fault):
    earlier[0].close()
    fail(tmp_path, fault, "result.save('weekly', replace=True)")
    with corrsql.connect("shop.duckdb") as db:
        assert db.result("weekly").relation.fetchall() == [(["earlier"], 1, 1, 1)]


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("action", ACTIONS)
def test_a_failed_write_leaves_the_earlier_files(earlier, tmp_path, fault, action):
    def written():
        files = [*tmp_path.glob("out.*"), *tmp_path.glob("out/*")]
        return {file: file.read_bytes() for file in files}

    db, result = earlier
    eval(action, {"db": db, "result": result})
    db.close()
    before = written()
    fail(tmp_path, fault, action)
    assert before
    assert written() == before
    assert fault == "killed" or not list(tmp_path.glob(".corrsql-*"))
