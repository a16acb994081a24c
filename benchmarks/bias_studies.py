"""Whole studies, whose features are drawn at random and together, and what `db.bias` makes of them.

    python -m benchmarks.bias_studies FIRST_SEED STUDIES

The truth is the average effect over all the rows that have an outcome, in each context. It comes
from a far larger draw of the same study, and owes nothing to corrsql's idea of a population.
"""

import sys
from dataclasses import dataclass
from multiprocessing import get_context

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.special import expit

import corrsql
from benchmarks.harness import print_row

DRAWS = {
    "normal": lambda rng, n: rng.normal(size=n),
    "skewed": lambda rng, n: rng.lognormal(0, 0.7, n),
    "flag": lambda rng, n: 1.0 * (rng.random(n) < 0.4),
    "category": lambda rng, n: 1.0 * rng.integers(4, size=n),
}
SHAPES = {
    "line": lambda x: x,
    "curve": lambda x: np.sqrt(1 + x * x),
    "wave": lambda x: np.sin(1.5 * x),
    "step": lambda x: 1.0 * (x > 0.9),
}
UNITS = ("rows", "assigned by household", "households", "runs in time")
_ROWS_FOR_TRUTH = 200_000


@dataclass(frozen=True)
class Study:
    seed: int
    rows: int
    is_randomised: bool
    # Each one's draw, shape, and pull on the treatment and on the outcome.
    causes: list[tuple[str, str, float, float]]
    has_product: bool
    base_odds: float
    effect: float
    varies: bool
    # "outcome", "unequal" or "covariate", if any.
    missing: str | None
    unit: str
    is_survey: bool
    contexts: int
    noise_columns: int
    is_declared: bool

    @classmethod
    def drawn(cls, seed: int) -> "Study":
        rng = np.random.default_rng([seed, 0])
        count = int(rng.integers(1, 6))
        kinds = rng.choice(list(DRAWS), count)
        shapes = [rng.choice(list(SHAPES)) if k in ("normal", "skewed") else "line" for k in kinds]
        pulls = rng.uniform(0.5, 1.1, (count, 2)) / np.sqrt(count)
        return cls(
            seed=seed,
            rows=int(np.exp(rng.uniform(np.log(1_000), np.log(10_000)))),
            is_randomised=rng.random() < 0.3,
            causes=[(k, s, *pull) for k, s, pull in zip(kinds, shapes, pulls, strict=True)],
            has_product=count > 1 and rng.random() < 0.3,
            base_odds=rng.uniform(-1.3, 0.3),
            effect=rng.choice([0, 0.3, 1]),
            varies=rng.random() < 0.4,
            missing=rng.choice([None, "outcome", "unequal", "covariate"], p=[0.55, *[0.15] * 3]),
            unit=rng.choice(UNITS, p=[0.55, *[0.15] * 3]),
            is_survey=rng.random() < 0.25,
            contexts=int(rng.choice([1, 2, 3], p=[0.7, 0.2, 0.1])),
            noise_columns=int(rng.integers(7)),
            is_declared=rng.random() < 0.5,
        )

    @property
    def is_clean(self) -> bool:
        return self.is_randomised and self.missing != "unequal"

    @property
    def arguments(self) -> dict:
        by = "t, region" if self.contexts > 1 else "t"
        names = [f"x{number}" for number in range(len(self.causes))]
        return {
            "query": f"SELECT {by}, avg(y) FROM d GROUP BY {by}",
            "covariates": names if self.is_declared else None,
            "sampling_weight": "w" if self.is_survey else None,
        }

    def table(self) -> pd.DataFrame:
        return self._rows(np.random.default_rng([self.seed, 1]), self.rows)[0]

    def truths(self) -> list[float]:
        frame, effect = self._rows(np.random.default_rng([self.seed, 2]), _ROWS_FOR_TRUTH)
        weight = frame.get("w", 1) * frame.y.notna()
        region = frame.get("region", np.zeros(len(frame)))
        return ((weight * effect).groupby(region).sum() / weight.groupby(region).sum()).tolist()

    def _rows(self, rng: np.random.Generator, n: int) -> tuple[pd.DataFrame, np.ndarray]:
        unit, columns, shock = self._units(rng, n)
        # What decides the treatment is drawn once for each unit that is assigned as a whole.
        owner = unit if self.unit in ("assigned by household", "runs in time") else np.arange(n)
        logit, level, signals = np.full(n, self.base_odds), np.zeros(n), []
        for number, (kind, shape, on_treatment, on_outcome) in enumerate(self.causes):
            x = DRAWS[kind](rng, n)[owner]
            usual = SHAPES[shape](DRAWS[kind](np.random.default_rng(0), 20_000))
            signals.append(signal := (SHAPES[shape](x) - usual.mean()) / usual.std())
            logit, level = logit + on_treatment * signal, level + on_outcome * signal
            columns[f"x{number}"] = (
                np.array(list("abcd"))[x.astype(int)] if kind == "category" else x
            )
        if self.has_product:
            product = 0.4 * np.tanh(signals[0]) * np.tanh(signals[1])
            logit, level = logit + product, level + product
        if self.is_randomised:
            logit = np.full(n, self.base_odds)
        if self.unit == "households":
            logit = logit + (not self.is_randomised) * rng.normal(0, 0.8, n)[unit]
        t = rng.random(n)[owner] < expit(logit)

        region, hidden = rng.integers(self.contexts, size=n), rng.normal(size=n)
        effect = self.effect + self.varies * (
            0.5 * np.tanh(signals[0]) + 0.3 * hidden + 0.2 * region
        )
        if self.unit == "households":
            effect = effect + rng.normal(0, 0.7, n)[unit]
        y = level + shock + 0.3 * region + effect * t + 0.4 * hidden + rng.normal(size=n)
        if self.missing in ("outcome", "unequal"):
            unequal = 1.5 * t * (self.missing == "unequal")
            y[rng.random(n) < expit(-2 + 0.5 * np.tanh(signals[-1]) + unequal)] = np.nan
        frame = pd.DataFrame(columns | {"t": 1 * t, "y": y})
        if self.missing == "covariate":
            frame["x0"] = frame.x0.mask(rng.random(n)[owner] < 0.25)
        if self.is_survey:
            frame["w"] = 800 * np.exp(
                0.4 * hidden + 0.3 * np.tanh(signals[0]) + rng.normal(0, 0.4, n)
            )
        if self.contexts > 1:
            frame["region"] = region
        for number in range(self.noise_columns):
            frame[f"noise{number}"] = (
                rng.choice(list("rgb"), n) if number % 3 == 2 else rng.normal(size=n)
            )
        return frame, effect

    def _units(self, rng: np.random.Generator, n: int) -> tuple[np.ndarray, dict, np.ndarray]:
        """Each row's unit, the column that shows it, and the part of the outcome that is shared."""
        if self.unit == "rows":
            return np.arange(n), {}, np.zeros(n)
        if self.unit == "runs in time":
            day = np.arange(n) // 2
            dates = np.datetime64("1900-01-01") + day.astype("timedelta64[D]")
            weather = lfilter([0.6], [1, -0.8], rng.normal(size=n))
            return day // 7, {"date": dates}, weather[day]
        household = rng.integers(n // 5, size=n)
        return household, {"household_id": household}, rng.normal(size=n)[household]


def judged(seed: int) -> dict:
    """The study's features, and how its default report did."""
    study = Study.drawn(seed)
    with corrsql.connect(threads=1) as db, db.engine.registered(study.table(), "d"):
        report = db.bias(**study.arguments)
        totals, truths = report.effects.df().query("kind == 'total'"), study.truths()
        return vars(study) | {
            "is_clean": study.is_clean,
            "covers": ((totals.low <= truths) & (truths <= totals.high)).mean(),
            "width": (totals.high - totals.low).median(),
            "error": (totals.difference - truths).mean(),
            "reassures": str(report).startswith("No bias found"),
            "headline": str(report).partition("\n")[0],
            "cluster": report.cluster,
            "method": report.method,
        }


def trial(seeds: range) -> pd.DataFrame:
    with get_context("spawn").Pool(2) as pool:
        return pd.DataFrame(pool.map(judged, seeds, chunksize=5))


def summarise(found: pd.DataFrame) -> None:
    kinds = {
        "All": found.rows > 0,
        "Declared": found.is_declared,
        "Not declared": ~found.is_declared,
        "An effect that varies": found.varies,
        "Survey weights": found.is_survey,
        "Contexts": found.contexts > 1,
        **{
            f"Missing: {each}": found.missing == each
            for each in ("outcome", "unequal", "covariate")
        },
        **{f"Unit: {each}": found.unit == each for each in UNITS},
    }
    figures = ("Coverage", "Median width", "Biased, yet reassured", "Clean, and reassured")
    print_row("Studies", "Number", *figures, header=True)
    for name, rows in kinds.items():
        some = found[rows]
        said = (some[some.is_clean == clean].reassures for clean in (False, True))
        shares = (f"{each.sum()} of {len(each)}" for each in said)
        print_row(
            name, len(some), f"{some.covers.mean():.1%}", f"{some.width.median():.2f}", *shares
        )


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:] or (10_000, 300))
    summarise(trial(range(first, first + count)))
