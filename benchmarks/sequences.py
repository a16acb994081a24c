"""Sequences from a table of lines to a table, beside the miners that give the same answer.

Only Spark's PrefixSpan has steps of several items. On clicks, where each step is one item,
rusket and the package prefixspan give the same sequences too. None of them gives the times.
"""

import argparse
import tempfile
from pathlib import Path

import duckdb
import numpy
import pandas

from benchmarks.harness import CACHE, Clock, print_row, race

SUPPORT, ITEMS, PATTERNS = 0.005, 10_000, 500
# The mean numbers of a customer's steps, and of a step's items.
SHAPES = {"baskets": (10, 2.5), "clicks": (25, 1)}


def generated(shape: str, lines: int, seed: int) -> Path:
    """Items of skewed popularity, among which each customer follows part of two planted paths."""
    path = CACHE / f"sequences_{shape}_{lines}_{seed}.parquet"
    if path.exists():
        return path
    rng, (steps, size) = numpy.random.default_rng(seed), SHAPES[shape]
    lengths = 1 + rng.poisson(steps - 1, round(lines / steps / size))
    customers = numpy.arange(len(lengths)).repeat(lengths)
    days = numpy.arange(len(customers)) - (lengths.cumsum() - lengths).repeat(lengths)
    baskets = numpy.arange(len(customers)).repeat(1 + rng.poisson(size - 1, len(customers)))
    items = (ITEMS * rng.random(len(baskets)) ** 3).astype(int)
    planted = rng.integers(ITEMS, size=(PATTERNS, 5))
    starts = numpy.flatnonzero(numpy.diff(customers[baskets], prepend=-1))
    sizes = numpy.diff(starts, append=len(baskets))
    for _ in range(2):
        chosen = planted[(PATTERNS * rng.random(len(starts)) ** 3).astype(int)]
        places = starts[:, None] + numpy.sort(rng.random(chosen.shape)) * sizes[:, None]
        kept = rng.random(chosen.shape) < 0.8
        items[places.astype(int)[kept]] = chosen[kept]
    frame = pandas.DataFrame(
        {"basket": baskets, "customer": customers[baskets], "day": days[baskets], "item": items}
    )
    CACHE.mkdir(exist_ok=True)
    duckdb.from_df(frame).select("* REPLACE (item::VARCHAR AS item)").write_parquet(str(path))
    return path


def ours(clock: Clock, path: Path, least: int) -> tuple[int, int]:
    import corrsql

    connection = duckdb.connect()
    connection.execute("SET enable_progress_bar = false")
    connection.execute("CREATE TABLE lines AS FROM read_parquet(?)", [str(path)])
    with clock:
        reading = {"basket": "basket", "item": "item", "customer": "customer", "time": "day"}
        found = corrsql.connect(connection).baskets("lines", **reading).sequences(min_count=least)
    return found.relation.aggregate("count(*), sum(count)").fetchall()[0]


def spark(clock: Clock, path: Path, least: int) -> tuple[int, int]:
    from pyspark.ml.fpm import PrefixSpan

    from benchmarks.spark import session

    with tempfile.TemporaryDirectory() as warehouse, session(warehouse) as started:
        lines = started.read.parquet(str(path)).cache()
        lines.createOrReplaceTempView("lines")
        customers = lines.select("customer").distinct().count()
        histories = started.sql(
            """SELECT sort_array(collect_list(struct(day, items))).items AS sequence
            FROM (SELECT customer, day, collect_set(item) AS items FROM lines GROUP BY ALL)
            GROUP BY customer"""
        )
        miner = PrefixSpan(minSupport=(least - 0.5) / customers, maxPatternLength=100)
        # Untimed, so that it does not pay for loading its classes.
        PrefixSpan(minSupport=0.2).findFrequentSequentialPatterns(histories.limit(1000)).count()
        with clock:
            found = miner.findFrequentSequentialPatterns(histories.cache())
            return tuple(found.selectExpr("count(*)", "sum(freq)").first())


def rusket(clock: Clock, path: Path, least: int) -> tuple[int, int]:
    import polars
    from rusket import PrefixSpan

    lines = polars.read_parquet(path)
    with clock:
        columns = {"user_col": "customer", "time_col": "day", "item_col": "item"}
        found = PrefixSpan.from_transactions(lines, **columns, min_support=least).mine()
    return len(found), int(found["support"].sum())


def prefixspan(clock: Clock, path: Path, least: int) -> tuple[int, int]:
    from prefixspan import PrefixSpan

    duckdb.execute("SET enable_progress_bar = false")
    select = "SELECT list(item ORDER BY day) FROM read_parquet(?) GROUP BY customer"
    with clock:
        histories = [row[0] for row in duckdb.execute(select, [str(path)]).fetchall()]
        found = PrefixSpan(histories).frequent(least)
    return len(found), sum(count for count, _ in found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=list(SHAPES))
    parser.add_argument("--lines", type=int, nargs="*", default=[1_000_000, 10_000_000])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--timeout", type=float, default=150)
    given = parser.parse_args()
    print_row("Data", "Lines", "corrsql, s", "MB", "Peers, s", "Ratio", header=True)
    for shape in given.shapes:
        for lines in given.lines:
            path = generated(shape, lines, given.seed)
            least = round(SUPPORT * lines / SHAPES[shape][0] / SHAPES[shape][1])
            miners = [ours, spark, *([rusket, prefixspan] if shape == "clicks" else [])]
            contenders = {miner.__name__: miner for miner in miners}
            clocks = race(contenders, path, least, rounds=given.rounds, timeout=given.timeout)
            mine = clocks.pop("ours")
            peers = ", ".join(f"{name} {clock.seconds:.1f}" for name, clock in clocks.items())
            best = min((clock.seconds for clock in clocks.values()), default=given.timeout)
            ratio = f"{'' if clocks else 'over '}{best / mine.seconds:.2f}x"
            print_row(
                shape, f"{lines:,}", f"{mine.seconds:.2f}", f"{mine.megabytes:.0f}", peers, ratio
            )


if __name__ == "__main__":
    main()
