"""Times rules mined from another database, beside its driver's own stream plus the mining."""

import argparse
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

import corrsql
from benchmarks import postgres
from benchmarks.harness import Clock, print_row, race

SALES = """
    SELECT range // 10 AS invoice,
        'product ' || (hash(range) % 3000 * (hash(-range) % 3000) // 3000) AS product,
        (hash(range) % 1000)::DOUBLE AS price
    FROM range({rows})
"""


def mine(baskets: corrsql.Baskets) -> int:
    return len(baskets.rules(min_support=0.0002, max_len=3))


def ours(clock: Clock, driver: str, source: str, rows: int, memory_limit: str) -> int:
    import_module(f"{driver}.dbapi")
    with corrsql.connect(memory_limit=memory_limit) as db, clock:
        return mine(db.baskets(source, table="sales", basket="invoice", item="product"))


def apart(clock: Clock, driver: str, source: str, rows: int, memory_limit: str) -> int:
    """The driver streams the two columns to nowhere, and a DuckDB table of the rows is mined."""
    dbapi = import_module(f"{driver}.dbapi")
    local = duckdb.connect(config={"memory_limit": memory_limit})
    local.execute("SET enable_progress_bar = false")
    local.execute(f"CREATE TABLE sales AS {SALES.format(rows=rows)}")
    with clock, dbapi.connect(source) as connection, connection.cursor() as cursor:
        with clock.part("stream"):
            cursor.execute("SELECT invoice, product FROM sales")
            assert sum(batch.num_rows for batch in cursor.fetch_record_batch()) == rows
        return mine(corrsql.connect(local).baskets("sales", basket="invoice", item="product"))


def fill(driver: str, source: str, rows: int) -> None:
    with import_module(f"{driver}.dbapi").connect(source) as connection:
        with connection.cursor() as cursor:
            cursor.adbc_ingest("sales", duckdb.sql(SALES.format(rows=rows)).__arrow_c_stream__())
        connection.commit()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("databases", nargs="*", default=["postgresql", "sqlite"])
    parser.add_argument("--rows", type=int, default=20_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--memory-limit", default="4GB")
    given = parser.parse_args()
    print_row("Database", "corrsql, s", "Stream, s", "Mining, s", "Ratio", "MB", header=True)
    with postgres.server() as url, TemporaryDirectory() as folder:
        for name in given.databases:
            driver = f"adbc_driver_{name}"
            source = url if name == "postgresql" else str(Path(folder, "shop.sqlite"))
            fill(driver, source, given.rows)
            if source == url:
                # Or the first to read the rows would pay for marking them as committed.
                postgres.execute(url, "VACUUM sales")
            inputs = (driver, source, given.rows, given.memory_limit)
            whole, parts = race(
                {"ours": ours, "apart": apart}, *inputs, rounds=given.rounds
            ).values()
            seconds = (whole.seconds, parts.parts["stream"], parts.seconds - parts.parts["stream"])
            figures = (*seconds, whole.seconds / parts.seconds)
            print_row(name, *(f"{figure:.2f}" for figure in figures), f"{whole.megabytes:.0f}")


if __name__ == "__main__":
    main()
