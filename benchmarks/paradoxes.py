"""The scan: how often it is silent where it should be, and its time beside a pandas loop.

python -m benchmarks.paradoxes silence [FIRST_SEED TABLES]
python -m benchmarks.paradoxes speed
"""

import itertools
import sys
import time

import duckdb
import numpy as np
import pandas as pd
from scipy.special import expit

import corrsql
from benchmarks.harness import CACHE, Clock, print_row, race

KINDS = ("independent", "related", "summed", "planted")
_TRIPLES_TIMED = 150


def table(
    kind: str, seed: int, rows: int | None = None, columns: int | None = None
) -> pd.DataFrame:
    """Quantities, flags and categories. Related ones each measure one hidden trait, with noise.

    No one of those tells enough of the trait to erase the link between two others.
    In a summed table, one column adds up two others, which are independent. A planted table also
    has t and y, whose difference c0 reverses.
    """
    rng = np.random.default_rng(seed)
    rows = rows or int(np.exp(rng.uniform(np.log(300), np.log(30_000))))
    trait, frame = rng.normal(size=rows), {}
    for number in range(columns or rng.integers(4, 13)):
        x = (kind in ("related", "planted")) * rng.uniform(0.3, 1) * trait + rng.normal(size=rows)
        cuts = np.sort(rng.uniform(-1.2, 1.2, rng.integers(2, 5)))
        frame[f"c{number}"] = [
            x,
            np.exp(x / 2),
            x > cuts[0],
            np.array(list("abcde"))[np.digitize(x, cuts)],
        ][rng.integers(4)]
    if kind == "summed":
        frame["c0"], frame["c1"] = one, other = rng.normal(size=rows), rng.random(rows) < 0.5
        frame["sum"] = one + 2 * other + rng.normal(size=rows)
    if kind == "planted":
        z = frame["c0"] = rng.integers(3, size=rows)
        frame["t"] = t = rng.random(rows) < expit(1.5 * (z - 1))
        frame["y"] = z - 0.4 * t + rng.normal(0, 0.7, rows)
    return pd.DataFrame(frame)


def is_right(db, kind: str, seed: int) -> bool:
    found = db.paradoxes(table(kind, seed)).df()
    if kind != "planted":
        return found.empty
    return ("t", "y", "c0") in zip(
        found.treatment[:3], found.outcome, found.covariate, strict=False
    )


def silence(first: int = 10_000, tables: int = 200) -> None:
    print_row("Tables", "Number", "Silent, or the planted one in the first three", header=True)
    with corrsql.connect() as db:
        for kind in KINDS:
            right = [is_right(db, kind, seed) for seed in range(first, first + tables)]
            print_row(kind, tables, f"{np.mean(right):.1%}")


def scanned(clock: Clock, path: str) -> None:
    with corrsql.connect(path, read_only=True) as db, clock:
        assert len(db.paradoxes("t"))


def looped(frame: pd.DataFrame) -> float:
    """The seconds for every triple's slope within strata, from an even spread of them."""
    numbers = frame.apply(
        lambda x: x.astype("category").cat.codes if x.dtype.kind not in "fib" else x * 1.0
    )
    strata = frame.apply(
        lambda x: pd.qcut(x, 10, labels=False) if x.dtype.kind == "f" else x.factorize()[0]
    )
    triples = [
        (t, y, z) for t, y in itertools.combinations(frame, 2) for z in frame if z not in (t, y)
    ]
    started = time.perf_counter()
    for t, y, z in (some := triples[:: len(triples) // _TRIPLES_TIMED]):
        pair = numbers[[t, y]]
        (pair - pair.groupby(strata[z]).transform("mean")).cov()
    return (time.perf_counter() - started) * len(triples) / len(some)


def speed() -> None:
    frame, path = table("planted", 1, rows=1_000_000, columns=28), CACHE / "scan.duckdb"
    CACHE.mkdir(exist_ok=True)
    with duckdb.connect(path) as connection:
        connection.execute("CREATE OR REPLACE TABLE t AS FROM frame")
    (clock,) = race({"corrsql": scanned}, str(path)).values()
    print(f"{clock.seconds:.1f} s and {clock.megabytes:,.0f} MB; pandas {looped(frame):,.0f} s")


if __name__ == "__main__":
    {"silence": silence, "speed": speed}[sys.argv[1]](*map(int, sys.argv[2:]))
