"""Agrawal and Srikant's comparison: AIS, SETM and their three algorithms, with `auto` beside them.

With --chart, it draws the paper's figure of time against support, for the manual.
"""

import argparse
import math
from itertools import count
from pathlib import Path
from typing import Any

import duckdb
import jinja2

from benchmarks.harness import Clock, print_row, run_once
from corrsql import connect
from corrsql.parameters import ALGORITHMS
from corrsql.synthetic.quest import Quest

DATA = [f"{shape}.D100K" for shape in ("T5.I2", "T10.I2", "T10.I4", "T20.I2", "T20.I4", "T20.I6")]
SUPPORTS = (0.02, 0.015, 0.01, 0.0075, 0.005, 0.0033, 0.0025)
MINERS = ("ais", "setm", *ALGORITHMS[1:], "auto")
STEPS: Any = jinja2.Template(Path(__file__).with_name("predecessors.sql").read_text()).module


def mine(connection: duckdb.DuckDBPyConnection, miner: str, least: int) -> int:
    """How many large itemsets the table `lines` has."""
    if miner in ALGORITHMS:
        baskets = connect(connection).baskets("lines", basket="basket", item="item")
        return len(baskets.itemsets(min_count=least, algorithm=miner))
    found = 0
    for k in count(1):
        connection.execute(STEPS.first(least) if k == 1 else getattr(STEPS, miner)(k, least))
        if not (large := len(connection.table(f"large_{k}"))):
            break
        found += large
    return found


def timed(clock: Clock, name: str, miner: str, support: float) -> int:
    connection = duckdb.connect()
    connection.execute("SET enable_progress_bar = false")
    connection.execute("CREATE TABLE lines (basket BIGINT, item INTEGER)")
    for batch in Quest.named(name).batches():
        connection.append("lines", batch)
    connect().baskets([[1]]).itemsets(min_count=1, algorithm="apriori")  # Loads the templates.
    with clock:
        return mine(connection, miner, math.ceil(round(support * 100_000, 6)))


def draw(rows: list[dict[str, Any]], path: Path) -> None:
    import altair

    across = altair.X("support:O", sort="descending", title="Least support, %").axis(labelAngle=0)
    up = altair.Y("seconds:Q", title="Seconds").scale(type="log")
    marks = {
        "color": altair.Color("miner:N", sort=MINERS),
        "shape": altair.Shape("miner:N", sort=MINERS),
    }
    chart = altair.Chart(altair.Data(values=rows)).mark_line(point=True).encode(across, up, **marks)
    panels = chart.properties(width=230, height=170).facet(
        altair.Facet("data:N", sort=DATA, title=None), columns=3
    )
    panels.save(path, scale_factor=1.3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=DATA)
    parser.add_argument("--chart", type=Path)
    given, rows = parser.parse_args(), []
    print_row("Data", "Support", "Itemsets", *MINERS, header=True)
    for name in given.names:
        for support in SUPPORTS:
            runs = {miner: run_once(timed, (name, miner, support), timeout=60) for miner in MINERS}
            (size,) = {run[1] for run in runs.values() if run}
            times = (f"{run[0].seconds:.2f}" if run else "over 60" for run in runs.values())
            print_row(name, f"{support:.2%}", f"{size:,}", *times)
            place = {"data": name, "support": round(100 * support, 2)}
            rows += [
                place | {"miner": m, "seconds": run[0].seconds} for m, run in runs.items() if run
            ]
    if given.chart:
        draw(rows, given.chart)


if __name__ == "__main__":
    main()
