"""Times rules mined from another database, beside its driver's own stream plus the mining."""

import argparse
import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import psycopg
import pymysql
from adbc_driver_postgresql import dbapi

import corrsql
from benchmarks import mariadb, postgres
from benchmarks.harness import Clock, print_row, race

SALES = """
    SELECT range // 10 AS invoice,
        'product ' || (hash(range) % 3000 * (hash(-range) % 3000) // 3000) AS product,
        (hash(range) % 1000)::DOUBLE AS price
    FROM range({rows})
"""
CREATE = "CREATE TABLE sales (invoice bigint, product varchar(20), price double precision)"
# A URL and a file are named to corrsql, and the others are opened for it.
CONNECT = {
    "postgresql-url": dbapi.connect,
    "adbc": dbapi.connect,
    "psycopg": psycopg.connect,
    "pymysql": lambda arguments: pymysql.connect(**arguments),
    "sqlite-file": sqlite3.connect,
    "sqlite3": sqlite3.connect,
}


def mine(baskets: corrsql.Baskets) -> int:
    return len(baskets.rules(min_support=0.0002, max_len=3))


def ours(clock: Clock, way: str, address: Any, rows: int) -> int:
    with corrsql.connect() as db, clock:
        source = address if way.endswith(("url", "file")) else CONNECT[way](address)
        return mine(db.baskets(source, table="sales", basket="invoice", item="product"))


def apart(clock: Clock, way: str, address: Any, rows: int) -> int:
    """The driver streams the two columns to nowhere, and a DuckDB table of the rows is mined."""
    local = duckdb.connect()
    local.execute("SET enable_progress_bar = false")
    local.execute(f"CREATE TABLE sales AS {SALES.format(rows=rows)}")
    streaming = {"pymysql": [pymysql.cursors.SSCursor], "psycopg": ["rows"]}.get(way, [])
    with clock, closing(CONNECT[way](address)) as connection:
        with clock.part("stream"), closing(connection.cursor(*streaming)) as cursor:
            cursor.execute("SELECT invoice, product FROM sales")
            if hasattr(cursor, "fetch_record_batch"):
                batches = cursor.fetch_record_batch()
            else:
                batches = iter(lambda: cursor.fetchmany(100_000) or None, None)
            assert sum(map(len, batches)) == rows
        return mine(corrsql.connect(local).baskets("sales", basket="invoice", item="product"))


def filled(stack: ExitStack, way: str, rows: int) -> Any:
    """The address of a new database with the table."""
    sales = SALES.format(rows=rows)
    if way in ("postgresql-url", "adbc", "psycopg"):
        url = stack.enter_context(postgres.server())
        with dbapi.connect(url, autocommit=True) as connection, connection.cursor() as cursor:
            cursor.adbc_ingest("sales", duckdb.sql(sales).__arrow_c_stream__())
        # Or the first to read the rows would pay for marking them as committed.
        postgres.execute(url, "VACUUM sales")
        return url
    if way == "pymysql":
        address, marks = stack.enter_context(mariadb.server()), "%s, %s, %s"
    else:
        address, marks = str(Path(stack.enter_context(TemporaryDirectory()), "shop")), "?, ?, ?"
    with closing(CONNECT[way](address)) as connection:
        (cursor := connection.cursor()).execute(CREATE)
        made = duckdb.connect().execute(sales)
        while batch := made.fetchmany(100_000):
            cursor.executemany(f"INSERT INTO sales VALUES ({marks})", batch)
        connection.commit()
    return address


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ways", nargs="*", default=list(CONNECT))
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    print_row("Source", "corrsql, s", "Stream, s", "Mining, s", "Ratio", "MB", header=True)
    for way in given.ways:
        with ExitStack() as stack:
            inputs = (way, filled(stack, way, given.rows), given.rows)
            racers = {"ours": ours, "apart": apart}
            whole, parts = race(racers, *inputs, rounds=given.rounds).values()
        seconds = (whole.seconds, parts.parts["stream"], parts.seconds - parts.parts["stream"])
        figures = (*seconds, whole.seconds / parts.seconds)
        print_row(way, *(f"{figure:.2f}" for figure in figures), f"{whole.megabytes:.0f}")


if __name__ == "__main__":
    main()
