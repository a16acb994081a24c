"""Each verb through Python, the command line and a macro, on data that no strategy was tuned to.

The baskets are T12.I5, from another seed than any other benchmark's, with a skewed catalogue, text
ids, rows in random order and one line in twenty repeated. The baseline is the self-join that an
analyst would write to count pairs, which is less than any of the verbs does.
"""

import argparse
import subprocess
import sys
from pathlib import Path
from typing import Any

import duckdb

from benchmarks.harness import CACHE, Clock, print_row, race
from corrsql.engine import literal

SIZES = {"100": 100, "50K": 50_000}
CALLS: list[tuple[str, dict[str, Any]]] = [
    ("itemsets", {"min_support": 0.004}),
    ("itemsets", {"min_support": 0.004, "kind": "closed"}),
    ("rules", {"min_support": 0.004, "min_confidence": 0.8}),
    ("rules", {"min_support": 0.004, "max_len": 2, "stratify": "store"}),
    ("rules", {"min_support": 0.01, "max_len": 2, "by": "store"}),
    ("pairs", {}),
    ("correlated", {}),
    ("fully_correlated", {}),
]
COLUMNS = {"basket": "invoice", "item": "product"}


def shop(size: str) -> Path:
    from corrsql import connect
    from corrsql.synthetic.quest import Quest

    path = CACHE / f"interfaces-{size}.duckdb"
    CACHE.mkdir(exist_ok=True)
    path.unlink(missing_ok=True)
    with duckdb.connect(path) as connection:
        (lines,) = Quest.named(f"T12.I5.D{size}", items=3000, skew=0.8, seed=41).batches()
        connection.register("lines", lines)
        connection.execute(
            """CREATE TABLE sales AS
            SELECT md5(basket::VARCHAR) AS invoice, 'product ' || item AS product,
                basket % 20 AS store
            FROM (FROM lines UNION ALL FROM lines WHERE hash(basket, item) % 20 = 0)
            ORDER BY hash(item, basket)"""
        )
        connect(connection).install()
    return path


def in_python(clock: Clock, path: Path, verb: str, arguments: dict[str, Any]) -> int:
    from corrsql import connect

    with connect(path, read_only=True) as db, clock:
        return len(getattr(db.baskets("sales", **COLUMNS), verb)(**arguments))


def by_command(clock: Clock, path: Path, verb: str, arguments: dict[str, Any]) -> int:
    options = [
        f"--{name.replace('_', '-')}={value}" for name, value in (COLUMNS | arguments).items()
    ]
    command = [sys.executable, "-m", "corrsql", verb.replace("_", "-"), "sales", f"--db={path}"]
    with clock:
        rows = subprocess.run([*command, *options], capture_output=True, check=True).stdout
    return rows.count(b"\n") - 1


def by_macro(clock: Clock, path: Path, verb: str, arguments: dict[str, Any]) -> int:
    named = ", ".join(
        f'"{name}" := {literal(value)}' for name, value in (COLUMNS | arguments).items()
    )
    with duckdb.connect(path, read_only=True) as connection, clock:
        statement = f"CREATE TEMP TABLE found AS FROM corrsql_{verb}('sales', {named})"
        return connection.execute(statement).fetchall()[0][0]


def self_join(clock: Clock, path: Path) -> None:
    with duckdb.connect(path, read_only=True) as connection, clock:
        connection.execute(
            """CREATE TEMP TABLE found AS
            WITH lines AS (SELECT DISTINCT invoice, product FROM sales)
            SELECT a.product, b.product, count(*) FROM lines a JOIN lines b USING (invoice)
            WHERE a.product < b.product GROUP BY ALL HAVING count(*) >= 3"""
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baskets", nargs="*", choices=SIZES, default=list(SIZES))
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    ways = {"Python": in_python, "Command": by_command, "Macro": by_macro}
    for size in options.baskets:
        file = shop(size)
        baseline = race({"self-join": self_join}, file, rounds=options.rounds)["self-join"]
        print(f"\n{SIZES[size]:,} baskets; the self-join takes {baseline.seconds:.2f} s.\n")
        print_row("Call", *ways, header=True)
        for verb, arguments in CALLS:
            # On 100 baskets those supports would make every subset of every basket frequent.
            asked = arguments | ({"min_count": 3} if "min_support" in arguments else {})
            clocks = race(ways, file, verb, asked, rounds=options.rounds, timeout=60)
            shown = ", ".join(f"{name}={value!r}" for name, value in arguments.items())
            cells = (f"{clocks[way].seconds:.2f}" if way in clocks else "refused" for way in ways)
            print_row(f"`{verb}({shown})`", *cells)
