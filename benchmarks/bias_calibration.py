"""Seeded simulations: the level and power of the default test, and the coverage of intervals.

    python -m benchmarks.bias_calibration level|power|coverage|designs [ROW ...]

ROW picks rows of the table, counted from 0. TRIALS in the environment sets the trials of a design.
"""

import inspect
import os
import sys
from typing import NamedTuple

import numpy as np
import pandas as pd

import corrsql
from benchmarks import bias_designs
from benchmarks.harness import print_row
from corrsql.bias.analysis import adjust
from corrsql.bias.independence.hybrid import conclude, weigh
from corrsql.bias.query.request import Request

ALPHA = 0.01
_DEFAULTS = inspect.unwrap(corrsql.Database.bias).__kwdefaults__


class Design(NamedTuple):
    strata: int
    # In each stratum; on average, if skewed.
    rows: int
    x_values: int = 2
    y_values: int = 2
    # Whether values and strata have very unequal shares, which differ from stratum to stratum.
    skewed: bool = False
    trials: int = 400


DESIGNS = [
    Design(1, 20, trials=2_000),
    Design(1, 70, trials=20_000),
    Design(1, 1_000, trials=20_000),
    Design(1, 300, skewed=True, trials=3_000),
    Design(1, 60, 4, 5, trials=2_000),
    Design(1, 5_000, 4, 5, skewed=True, trials=2_000),
    Design(10, 10, trials=2_000),
    Design(10, 100, trials=20_000),
    Design(10, 100, 3, 3, skewed=True),
    Design(200, 5),
    Design(200, 500, trials=2_000),
    Design(200, 20, 3, 3, skewed=True),
    Design(1_000, 20, trials=2_000),
    Design(2_000, 5),
    Design(2_000, 20, skewed=True),
    Design(2_000, 2_500),
]
STUDIES = [
    (60, 2, "binary"),
    (400, 4, "binary"),
    (400, 4, "skewed"),
    (2_000, 4, "rare"),
    (2_000, 50, "binary"),
    (2_000, 50, "normal"),
]


def _cells(design: Design, effect: float, trials: int, seed: int) -> pd.DataFrame:
    """Tables in which a share `effect` of the rows copy x into y, and the rest are independent."""
    rng = np.random.default_rng(seed)
    shape = (trials, design.strata)

    def shares(values: int) -> np.ndarray:
        if not design.skewed:
            return np.full((*shape, values), 1 / values)
        return rng.dirichlet(10 * 0.15 ** np.arange(values) + 0.2, shape)

    x, y = shares(design.x_values)[..., np.newaxis], shares(design.y_values)[..., np.newaxis, :]
    joint = x * ((1 - effect) * y + effect * np.eye(design.x_values, design.y_values))
    unequal = design.skewed and design.strata > 1
    rows = rng.geometric(1 / design.rows, shape) if unequal else design.rows
    counts = rng.multinomial(rows, joint.reshape(*shape, -1)).reshape(joint.shape)
    filled = np.nonzero(counts)
    columns = dict(zip(("test", "stratum", "x", "y"), filled, strict=True))
    return pd.DataFrame(columns).assign(n=counts[filled].astype(float))


def rejections(db, design, effect, alpha, trials, method="hybrid", seed=0) -> float:
    """The share of trials rejected by the test behind `db.independence`, run on all at once."""
    with db.engine.run() as run:
        cells = run.load(_cells(design, effect, trials, seed))
        tests = [conclude(run, cells, each, alpha, seed, method) for each in weigh(run, cells)]
    return float(np.mean([test.p <= alpha for test in tests]))


def coverage(db, rows: int, blocks: int, outcome: str, trials: int, seed: int = 0) -> dict:
    """The share of 95% intervals that hold the truth. Each trial is a context of one query."""
    rng, n = np.random.default_rng(seed), rows * trials
    levels = np.linspace(0, 1, blocks)
    z = rng.choice(levels, n)
    t = rng.random(n) < 0.3 + 0.4 * z
    m = rng.random(n) < 0.35 + 0.3 * t
    scale = 0.05 if outcome == "rare" else 1
    mean = scale * (0.1 + 0.3 * z + 0.1 * t + 0.2 * t * z + 0.2 * m)
    y = {"normal": rng.normal(mean, 0.1 + 0.2 * t), "skewed": rng.exponential(mean)}.get(
        outcome, rng.random(n) < mean
    )
    treated, untreated = (np.average(levels, weights=w) for w in (3 + 4 * levels, 7 - 4 * levels))
    truth = {"naive": 0.16 + 0.5 * treated - 0.3 * untreated, "total": 0.26, "direct": 0.2}

    frame = pd.DataFrame(
        {"trial": np.arange(n) // rows, "t": t, "z": z.astype(str), "m": m, "y": y}
    )
    with db.engine.registered(frame, "trials"):
        query = "SELECT t, trial, avg(y) FROM trials GROUP BY ALL"
        report = db.bias(query, covariates="z", mediators="m", method="matching")
    effects = report.effects.df().dropna(subset="low")
    true = effects.kind.map(truth) * scale
    return ((effects.low <= true) & (true <= effects.high)).groupby(effects.kind).mean().to_dict()


def _described(design: Design) -> tuple[object, ...]:
    table = f"{design.x_values}×{design.y_values}{', skewed' if design.skewed else ''}"
    return f"{design.strata:,}", f"{design.rows:,}", table


def level(db, designs: list[Design]) -> None:
    print_row("Strata", "Rows each", "Table", "Trials", "Default", "χ² alone", header=True)
    for design in designs:
        rates = (
            rejections(db, design, 0, ALPHA, design.trials, m) for m in ("hybrid", "chi_square")
        )
        print_row(*_described(design), f"{design.trials:,}", *(f"{rate:.2%}" for rate in rates))


def power(db, designs: list[Design]) -> None:
    effects = (0.05, 0.3)
    print_row("Strata", "Rows each", "Table", *(f"Effect {each}" for each in effects), header=True)
    for design in designs:
        rates = (rejections(db, design, effect, ALPHA, 20) for effect in effects)
        print_row(*_described(design), *(f"{rate:.0%}" for rate in rates))


def intervals(db, studies: list[tuple[int, int, str]]) -> None:
    kinds = ("naive", "total", "direct")
    print_row("Rows", "Blocks", "Outcome", *kinds, header=True)
    for rows, blocks, outcome in studies:
        covered = coverage(db, rows, blocks, outcome, trials=500)
        print_row(f"{rows:,}", blocks, outcome, *(f"{covered[kind]:.1%}" for kind in kinds))


def outcomes(db, design: bias_designs.Design, seeds: range) -> pd.DataFrame:
    """For each trial and comparison: the adjusted difference, and whether it covers the truth."""
    trials = []
    for seed in seeds:
        # The figures of `db.bias` without its account, which is half of the time.
        with design.drawn(db, seed) as arguments, db.engine.run() as run:
            adjusted = adjust(run, Request(**_DEFAULTS | arguments), {})
            effects = run.df("engine/rows", table=adjusted.intervals).sort_values("arm")
        naive, total = (effects[effects.kind == kind] for kind in ("naive", "total"))
        trials.append(total.assign(naive=naive.difference.iloc[0], fair=adjusted.biased is False))
    found = pd.concat(trials)
    return found.assign(covers=(found.low <= design.truth) & (design.truth <= found.high))


def designs(db, names: list[str]) -> None:
    print_row(
        "Design",
        "Rows",
        "Truth",
        "As queried",
        "Adjusted",
        "Coverage",
        "No bias found",
        header=True,
    )
    for name in names:
        design = bias_designs.DESIGNS[name]
        found = outcomes(db, design, range(int(os.environ.get("TRIALS", 300))))
        means = (
            f"{each:.2f}" for each in (design.truth, found.naive.mean(), found.difference.mean())
        )
        print_row(
            name,
            f"{design.rows:,}",
            *means,
            f"{found.covers.mean():.1%}",
            f"{found.fair.mean():.0%}",
        )


if __name__ == "__main__":
    tables = {
        "level": (level, DESIGNS),
        "power": (power, DESIGNS),
        "coverage": (intervals, STUDIES),
        "designs": (designs, list(bias_designs.DESIGNS)),
    }
    with corrsql.connect(threads=1) as database:
        for name in sys.argv[1:2] or tables:
            simulate, cases = tables[name]
            simulate(database, [cases[int(row)] for row in sys.argv[2:]] or cases)
