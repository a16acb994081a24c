"""No call drops a lock that the program holds on a database file.

Closing any descriptor of a file drops all the process's POSIX locks on it. So these tests never
open the file themselves, and ask another process what is locked.
"""

import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import duckdb
import pytest
from adbc_driver_sqlite import dbapi

import corrsql

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX locks")

LONG = {"basket": "invoice", "item": "product"}
FILE = "data/shop.db"
TEA = [["tea", "milk"]] * 3
PROBE = """
import fcntl, os
for name in sorted(os.listdir("data")):
    try:
        fcntl.lockf(os.open("data/" + name, os.O_RDWR), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        print(name)
"""


def python(script):
    return subprocess.check_output([sys.executable, "-S", "-c", script], text=True).split()


def hold(kind):
    """The program's own connection to FILE, with two tables."""
    if kind == "duckdb":
        holder = duckdb.connect(FILE)
    elif kind == "attached":
        holder = duckdb.connect().execute(f"ATTACH '{FILE}' AS shop; USE shop")
    elif kind == "sqlite3":
        holder = sqlite3.connect(FILE, isolation_level=None)
    else:
        holder = dbapi.connect(FILE, autocommit=True)
    for statement in (
        *["PRAGMA journal_mode = WAL"] * (kind in ("sqlite3", "adbc")),
        "CREATE TABLE sales (invoice INT, product TEXT, price INT)",
        "INSERT INTO sales VALUES (1, 'tea', 2), (1, 'milk', 1), (2, 'tea', 3)",
        "CREATE TABLE aisles AS SELECT DISTINCT product, 'drinks' AS aisle FROM sales",
    ):
        run(holder, statement)
    return closing(holder)


def run(holder, statement):
    if isinstance(holder, duckdb.DuckDBPyConnection):
        return holder.execute(statement).fetchall()
    with closing(holder.cursor()) as cursor:
        cursor.execute(statement)
        return cursor.fetchall()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data").mkdir()


@pytest.fixture
def db():
    """On a connection of corrsql's own, which fetches no extension for a SQLite file."""
    with corrsql.connect() as opened:
        yield opened


def link(name, make=Path.symlink_to):
    make(Path(name), FILE)
    return name


def publish(db):
    db.baskets(TEA).itemsets().save("sets")
    db.publish(FILE)


CALLS = {
    "source": lambda db: db.baskets(FILE, table="sales", **LONG).itemsets(),
    "no table": lambda db: db.baskets(Path(FILE), **LONG),
    "link": lambda db: db.baskets(link("sales.csv", Path.hardlink_to), **LONG),
    "taxonomy": lambda db: db.baskets(TEA).itemsets(taxonomy=FILE),
    "folder": lambda db: db.baskets("data", **LONG),
    "glob": lambda db: db.baskets("data/*.db", **LONG),
    "side files": lambda db: db.baskets("data/*-shm", **LONG),
    "query": lambda db: db.baskets(f"SELECT * FROM '{FILE}'", **LONG),
    "bias": lambda db: db.bias(
        f"SELECT product, avg(price) FROM '{FILE}' GROUP BY product", table="sales", covariates=[]
    ),
    "connect": lambda db: corrsql.connect(FILE).close(),
    "connect to read": lambda db: corrsql.connect(FILE, read_only=True).close(),
    "export": lambda db: db.baskets(TEA).itemsets().export(link("sets.csv")),
    "replace": lambda db: db.baskets(TEA).itemsets().export(link("sets.csv"), replace=True),
    "publish": publish,
}


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("kind", ["sqlite3", "adbc", "duckdb", "attached"])
def test_no_lock_is_lost_whether_the_call_works_or_is_refused(db, kind, call):
    with hold(kind):
        before = python(PROBE)
        assert "shop.db" in before
        with suppress(corrsql.InputError):
            CALLS[call](db)
        assert python(PROBE) == before


@pytest.mark.parametrize("kind", ["sqlite3", "adbc", "duckdb"])
def test_an_open_file_is_read_as_it_is_now(db, kind):
    with hold(kind) as holder:
        before = python(PROBE)
        baskets = db.baskets(FILE, table="sales", **LONG)
        run(holder, "INSERT INTO sales VALUES (3, 'tea', 2)")
        found = baskets.itemsets(min_count=1, taxonomy="aisles", level=1).df()
        assert found[["itemset", "count"]].to_numpy().tolist() == [[["drinks"], 3]]
        assert python(PROBE) == before


@pytest.mark.parametrize("kind", ["duckdb", "attached"])
def test_a_lent_connection_keeps_the_lock_on_its_own_file(kind):
    with hold(kind) as holder, corrsql.connect(holder) as db:
        with suppress(corrsql.InputError):
            db.baskets(FILE, table="sales", **LONG).itemsets()
        assert "shop.db" in python(PROBE)


@pytest.mark.parametrize("kind", ["sqlite3", "adbc"])
def test_no_committed_row_vanishes(db, kind):
    other = f"import sqlite3; c = sqlite3.connect({FILE!r}, isolation_level=None); "
    insert = "INSERT INTO sales VALUES ({}, 'jam', 4)"
    with hold(kind) as holder:
        CALLS["source"](db)
        for invoice in (3, 5):
            python(f"{other} c.execute({insert.format(invoice)!r}); c.close()")
            run(holder, insert.format(invoice + 1))
    found = python(f"{other} print(*(row[0] for row in c.execute('SELECT invoice FROM sales')))")
    assert sorted(map(int, found)) == [1, 1, 2, 3, 4, 5, 6]
