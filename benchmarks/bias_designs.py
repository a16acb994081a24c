"""Made-up observational tables whose true effect is known, for the bias report's calibration."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import expit

GROUPS = "SELECT t, avg(y) FROM d GROUP BY t"
TREND = "SELECT regr_slope(y, t) FROM d"


@dataclass(frozen=True)
class Design:
    # Takes a generator and the rows. The treatment is `t` and the outcome `y`.
    make: Callable[[np.random.Generator, int], pd.DataFrame]
    rows: int
    truth: float = 1.0
    # Whether every other column is declared as a covariate.
    declared: bool = True
    arguments: dict = field(default_factory=dict)
    query: str = GROUPS

    @contextmanager
    def drawn(self, db, seed: int) -> Iterator[dict]:
        """One table, as `d`. Gives the arguments of `db.bias`."""
        frame = self.make(np.random.default_rng(seed), self.rows)
        others = [name for name in frame if name not in ("t", "y", "person")]
        with db.engine.registered(frame, "d"):
            yield {
                "query": self.query,
                "covariates": others if self.declared else None,
            } | self.arguments

    def report(self, db, seed: int):
        with self.drawn(db, seed) as arguments:
            return db.bias(**arguments)


def confounded(columns, logit, outcome, draw="normal", effect=1.0):
    """Covariates x0, x1, ..., and two functions of their array: the log odds, and the outcome."""

    def make(rng, n):
        x = getattr(rng, draw)(size=(columns, n))
        t = rng.random(n) < expit(logit(x))
        y = outcome(x) + (effect(x) if callable(effect) else effect) * t + rng.normal(size=n)
        return pd.DataFrame({f"x{i}": each for i, each in enumerate(x)}).assign(t=1 * t, y=y)

    return make


def alike(columns, shape, strength, **more):
    """The same function of the covariates drives the treatment and the outcome."""
    return confounded(columns, lambda x: strength * shape(x), shape, **more)


def rare_outcome(rng, n):
    x = rng.normal(size=n)
    return pd.DataFrame({"x": x, "t": rng.random(n) < expit(x), "y": rng.random(n) < expit(x - 3)})


def three_arms(rng, n):
    x, kind = rng.normal(size=n), rng.integers(4, size=n)
    t = (np.outer(x + kind / 2, [0, 0.6, -0.6]) + rng.gumbel(size=(n, 3))).argmax(axis=1)
    y = x + x**2 / 2 + kind + (t > 0) + rng.normal(size=n)
    return pd.DataFrame({"x": x, "kind": np.array(list("abcd"))[kind], "t": t, "y": y})


def persons(strength, effect=1.0, unequal=False):
    """About ten rows a person, whose treatment goes with their age by `strength`."""

    def make(rng, n):
        count = n // 10
        person = np.repeat(np.arange(count), rng.geometric(0.1, count) if unequal else 10)
        age = rng.integers(20, 70, count)
        t = rng.random(count) < expit(strength * (age - 45) / 15)
        y = (age / 15 + effect * t + rng.normal(size=count))[person] + rng.normal(size=len(person))
        traits = {"age": age, "region": rng.choice(list("nesw"), count), "t": 1 * t}
        return pd.DataFrame(traits).iloc[person].assign(person=person, y=y)

    return make


def households(size, with_price=False):
    """A useless coupon goes mostly to the households that spend more."""

    def make(rng, n):
        household = rng.integers(n // size, size=n)
        means = rng.normal(size=n // size)[household]
        price = (rng.normal(size=n) + means / 2) * with_price
        t = rng.random(n) < expit(means + price / 2)
        y = 50 + 15 * means + 5 * price + rng.normal(0, 5, n)
        more = {"price": price} if with_price else {}
        return pd.DataFrame({"household_id": household, **more, "t": 1 * t, "y": y})

    return make


def campaign(rng, n):
    """Redeemers spent far more before, and adjusting for all by matching would leave few rows."""
    age, region = rng.integers(6, size=n), rng.integers(12, size=n)
    before = rng.lognormal(3 + 0.1 * age + 0.03 * region, 0.7)
    t = rng.random(n) < expit(-9 + 1.8 * np.log(before) + 0.2 * age)
    y = 0.8 * before + 2 * age + 10 * t + rng.normal(0, 10, n)
    noise = {"noise": rng.normal(size=n), "colour": rng.choice(list("rgb"), n)}
    return pd.DataFrame({"age": age, "region": region, "before": before, **noise, "t": t, "y": y})


def trial(rng, n):
    """Randomised, with columns that predict the outcome and columns that do not."""
    x, kind = rng.normal(size=(6, n)), rng.integers(5, size=n)
    t = rng.integers(2, size=n)
    frame = pd.DataFrame({f"x{i}": each for i, each in enumerate(x)})
    return frame.assign(
        kind=kind.astype(str), t=t, y=x[0] + x[1] ** 2 + kind + t + rng.normal(size=n)
    )


def dose(rng, n):
    z, kind = rng.normal(size=n), rng.integers(3, size=n)
    t = z + z**2 / 2 + kind + rng.normal(size=n)
    y = t - 2 * z - z**2 - 3 * kind + rng.normal(size=n) * (1 + kind / 2)
    return pd.DataFrame({"z": z, "kind": kind.astype(str), "t": t, "y": y})


def total(x):
    return x.sum(axis=0)


skewed = confounded(1, lambda x: 0.5 * x[0] - 1.5, total, "lognormal", effect=0.0)
weak = alike(10, total, 0.15, effect=0.0)
varying = confounded(2, lambda x: x[0], total, effect=lambda x: 1 + x[0])
# The mean of x among the treated, when x is normal and the log odds are x.
_TREATED_MEAN = 0.41324

DESIGNS = {
    "A skewed confounder": Design(skewed, 20_000, 0),
    "Ten weak confounders": Design(weak, 600, 0),
    "Ten weak confounders, not declared": Design(weak, 600, 0, declared=False),
    "Curved: x² + sin 2z": Design(alike(4, lambda x: x[0] ** 2 + np.sin(2 * x[1]) - 1, 0.6), 2_000),
    "Curved: the log of a lognormal": Design(
        alike(2, lambda x: 1.5 * np.log(x[0]), 0.7, draw="lognormal"), 5_000
    ),
    "Interacting: x·z": Design(alike(5, lambda x: x[0] * x[1] + x[2] / 2, 0.8), 2_000),
    "Interacting, not declared": Design(
        alike(5, lambda x: x[0] * x[1], 0.8), 2_000, declared=False
    ),
    "Thresholds": Design(
        alike(4, lambda x: 2 * (x[0] > 0.4) + (x[1] > 0) * (x[2] > 0) - 1, 1), 4_000
    ),
    "A treatment in 4% of the rows": Design(confounded(3, lambda x: x[0] + x[1] - 4, total), 2_000),
    "An outcome in 7% of the rows": Design(rare_outcome, 3_000, 0),
    "A varying effect, in all rows": Design(varying, 2_000, arguments={"population": "all"}),
    "A varying effect, in the treated": Design(
        varying, 2_000, 1 + _TREATED_MEAN, arguments={"population": "treated"}
    ),
    "Three treatment values": Design(three_arms, 1_500, arguments={"reference": 0}),
    "Randomised by person, not declared": Design(persons(0, 0.0), 2_000, 0, declared=False),
    "Confounded by person": Design(persons(1), 2_000),
    "60 persons of unequal size": Design(
        persons(0, unequal=True), 600, arguments={"covariates": ["region"]}
    ),
    "Household ids, 5 rows each": Design(households(5), 3_000, 0),
    "Household ids and a price": Design(households(8, with_price=True), 3_000, 0),
    "Earlier spending, not declared": Design(campaign, 5_000, 10, declared=False),
    "Randomised, not declared": Design(trial, 1_000, declared=False),
    "A trend, curved confounder": Design(dose, 1_000, query=TREND),
}
