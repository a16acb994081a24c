"""Time and memory as the data outgrows a 2 GB limit, and on awkward shapes of data."""

import argparse
from typing import Any

import duckdb

from benchmarks.data import in_memory, parquet
from benchmarks.harness import Clock, print_row, run_once

SIZES = {"2M": "T10.I4.D200K", "20M": "T10.I4.D2M", "200M": "T10.I4.D20M"}
SUPPORT = 0.001
# Each is a change to the 2M rows of T10.I4.D200K.
SHAPES = {
    "as generated": "FROM lines",
    "a million more items": """FROM lines UNION ALL
        SELECT range % 200000 + 1, 'rare ' || range FROM range(1000000)""",
    "five baskets of 5,000 items": """FROM lines UNION ALL
        SELECT -basket, CAST(item AS VARCHAR) FROM range(1, 6) a(basket), range(1, 5001) b(item)""",
    "UUIDs as text for ids": "SELECT CAST(md5(basket::VARCHAR)::UUID AS VARCHAR), item FROM lines",
    "rows in random order": "FROM lines ORDER BY hash(basket, item)",
    "every line twice": "FROM lines UNION ALL FROM lines",
}


def _answer(found: Any) -> Any:
    return found.relation.aggregate("count(*), bit_xor(hash(itemset, count))").fetchall()[0]


def from_parquet(clock: Clock, files: str, memory_limit: str | None) -> Any:
    from corrsql import connect

    with connect(memory_limit=memory_limit) as db:
        with clock:
            found = db.baskets(files, basket="basket", item="item").itemsets(SUPPORT)
        return _answer(found)


def reshaped(clock: Clock, select: str) -> Any:
    from corrsql import connect

    connection: duckdb.DuckDBPyConnection = in_memory(SIZES["2M"])
    connection.execute(f"CREATE TABLE shaped (basket, item) AS {select}")
    with clock:
        found = (
            connect(connection).baskets("shaped", basket="basket", item="item").itemsets(SUPPORT)
        )
    return _answer(found)


def cell(clock: Clock) -> str:
    return f"{clock.seconds:.2f} s, {clock.megabytes:,.0f} MB"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="*", choices=SIZES, default=list(SIZES))
    parser.add_argument("--no-shapes", action="store_true")
    options = parser.parse_args()
    print_row("Rows", "Itemsets", "memory_limit 2GB", "No limit", header=True)
    for rows in options.rows:
        files = str(parquet(SIZES[rows]) / "*.parquet")
        (limited, answer), (free, same) = (
            run_once(from_parquet, (files, limit), timeout=1800) for limit in ("2GB", None)
        )
        if answer != same:
            raise SystemExit(f"The limit changed the answer at {rows} rows.")
        print_row(rows, f"{answer[0]:,}", cell(limited), cell(free))
    if not options.no_shapes:
        print()
        print_row("2M rows", "Itemsets", "Time and memory", header=True)
        for name, select in SHAPES.items():
            clock, answer = run_once(reshaped, (select,), timeout=600)
            print_row(name, f"{answer[0]:,}", cell(clock))
