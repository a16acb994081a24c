"""Every feature through Python, the command line, a macro and Spark, beside a peer or baseline.

The baskets are T12.I5, from another seed than any other benchmark's, with a skewed catalogue, UUIDs
as text for ids, rows in random order and one line in twenty repeated.
"""

import argparse
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

import corrsql
from benchmarks.features import COLUMNS, FEATURES, FREQUENT, Feature, Shop
from benchmarks.harness import CACHE, COMPILED, Clock, print_row, race

SIZES = ("100", "50K")
SAVED_RULES, ROWS_IN_A_WORKBOOK, BASKETS_IN_ONEHOT = 50_000, 100_000, 10_000


def make_shop(size: str) -> Path:
    from corrsql.synthetic.quest import Quest

    folder = CACHE / f"shop-{size}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (lines,) = Quest.named(f"T12.I5.D{size}", items=3000, skew=0.8, seed=41).batches()
    with duckdb.connect(folder / "shop.duckdb") as connection, corrsql.connect(connection) as db:
        connection.register("generated", lines)
        connection.execute(Path(__file__).with_name("shop.sql").read_text())
        for file in ("sales.csv", "sales.parquet", "sales.jsonl"):
            connection.execute(f"COPY sales TO '{folder / file}'")
        sales = connection.table("sales").limit(ROWS_IN_A_WORKBOOK).df()
        sales.to_excel(folder / "sales.xlsx", index=False)
        db.install()
        rules = db.baskets("sales", **COLUMNS).rules(**FREQUENT, top=SAVED_RULES)
        rules.save("weekly")
        connection.execute(f"COPY ({rules.relation.sql_query()}) TO '{folder}/rules.parquet'")
    first = lines[lines["basket"] <= BASKETS_IN_ONEHOT]
    onehot = first.groupby(["basket", "item"]).size().unstack(fill_value=0).add_prefix("product ")
    onehot.to_csv(folder / "onehot.csv", index=False)
    return folder


@contextmanager
def copy_of(folder: Path, *imports: str) -> Iterator[tuple[Path, Path]]:
    """A database that a run may change, and a folder for what else it writes."""
    for name in imports:
        import_module(name)
    with TemporaryDirectory() as scratch:
        yield Path(shutil.copy(folder / "shop.duckdb", scratch)), Path(scratch)


def rows_of(answer: Any) -> int | None:
    return len(answer) if isinstance(answer, corrsql.Result) else None


def in_python(clock: Clock, folder: Path, number: int) -> int | None:
    feature = FEATURES[number]
    with copy_of(folder, *feature.imports) as (file, scratch), corrsql.connect(file) as db:
        shop = Shop(db, folder, scratch, db.result("weekly") if feature.needs_rules else None)
        with clock:
            return rows_of(feature.python(shop))


def by_command(clock: Clock, folder: Path, number: int) -> None:
    with copy_of(folder) as (file, scratch):
        words = [word.format(folder=folder, scratch=scratch) for word in FEATURES[number].command]
        command = [sys.executable, "-m", "corrsql", *words, f"--db={file}"]
        with clock:
            subprocess.run(command, capture_output=True, check=True, env=COMPILED)


def by_macro(clock: Clock, folder: Path, number: int) -> int | None:
    select = FEATURES[number].macro
    with duckdb.connect(folder / "shop.duckdb", read_only=True) as connection:
        connection.execute("SET enable_progress_bar = false")
        with clock:
            [(rows,)] = connection.execute(f"CREATE TEMP TABLE found AS {select}").fetchall()
    return rows


def by_baseline(clock: Clock, folder: Path, number: int) -> int | None:
    baseline = FEATURES[number].beside
    with copy_of(folder, *baseline.imports) as (file, scratch), duckdb.connect(file) as connection:
        connection.execute(f"CREATE TEMP TABLE rules AS FROM '{folder}/rules.parquet'")
        with clock:
            return baseline.work(connection, folder, scratch)


def on_duckdb(folder: Path, number: int, rounds: int) -> dict[str, float]:
    feature = FEATURES[number]
    ways = {"Python": in_python}
    ways |= {"Command": by_command} if feature.command else {}
    ways |= {"Macro": by_macro} if feature.macro else {}
    ways |= {} if isinstance(feature.beside, str) else {"Baseline": by_baseline}
    clocks = race(
        ways,
        folder,
        number,
        rounds=rounds,
        timeout=120,
        once_if_slower_than=1,
        agree=lambda ours, theirs: None in (ours, theirs) or ours == theirs,
    )
    return {way: clock.seconds for way, clock in clocks.items()}


def on_spark(folder: Path, features: list[Feature]) -> dict[str, float]:
    """One run of each, in one session that has warmed up by saving the rules."""
    from benchmarks.spark import session

    seconds, clock = {}, Clock()
    with copy_of(folder) as (file, scratch), session(str(scratch)) as spark:
        with duckdb.connect(file) as connection:
            for table in ("sales", "purchases", "visits", "products"):
                connection.execute(f"COPY {table} TO '{scratch}/{table}.parquet'")
                spark.read.parquet(f"{scratch}/{table}.parquet").createTempView(table)
        with corrsql.connect(spark) as db:
            shop = Shop(db, folder, scratch)
            shop.baskets.rules(**FREQUENT, top=SAVED_RULES).save("weekly")
            shop.rules = db.result("weekly")
            for feature in (each for each in features if each.on_spark):
                with clock:
                    feature.python(shop)
                seconds[feature.name] = clock.seconds
                print(f"Spark, {feature.name}: {clock.seconds:.1f} s", file=sys.stderr, flush=True)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="Only the features whose names hold one of these.")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--spark", action="store_true", help="On the larger shop.")
    options = parser.parse_args()
    small, large = map(make_shop, SIZES)
    chosen = [each for each in FEATURES if any(part in each.name for part in options.names or [""])]
    spark = on_spark(large, chosen) if options.spark else {}
    ways = ("Python", "Command", "Macro")
    print_row("Feature", *ways, "Spark", "Beside", "Its time", "Speed against it", header=True)
    timed: dict[str, list[dict[str, float]]] = {}
    for feature in chosen:
        number, beside = FEATURES.index(feature), feature.beside
        times = timed[feature.name] = [on_duckdb(f, number, options.rounds) for f in (small, large)]
        if isinstance(beside, str):
            theirs = timed[beside][-1]["Python"] if beside in timed else None
        else:
            beside, theirs = beside.name, times[-1].get("Baseline")
        print_row(
            feature.name,
            *(" / ".join(f"{each[way]:.2f}" for each in times if way in each) for way in ways),
            f"{spark[feature.name]:.1f}" if feature.name in spark else "",
            beside,
            *((f"{theirs:.2f}", f"{theirs / times[-1]['Python']:.2g}x") if theirs else ("", "")),
        )


if __name__ == "__main__":
    main()
