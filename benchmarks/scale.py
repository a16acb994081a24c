"""Time and memory as the data outgrows a 2 GB limit."""

import argparse
from typing import Any

from benchmarks.data import parquet
from benchmarks.harness import Clock, print_row, run_once

SIZES = {"2M": "T10.I4.D200K", "20M": "T10.I4.D2M", "200M": "T10.I4.D20M"}
SUPPORT = 0.001


def _answer(found: Any) -> Any:
    return found.relation.aggregate("count(*), bit_xor(hash(itemset, count))").fetchall()[0]


def from_parquet(clock: Clock, files: str, memory_limit: str | None) -> Any:
    from corrsql import connect

    with connect(memory_limit=memory_limit) as db:
        with clock:
            found = db.baskets(files, basket="basket", item="item").itemsets(SUPPORT)
        return _answer(found)


def cell(clock: Clock) -> str:
    return f"{clock.seconds:.2f} s, {clock.megabytes:,.0f} MB"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="*", choices=SIZES, default=list(SIZES))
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
