import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def store(connection):
    """Stores columns, given as arrays, as a table, and returns them as a data frame."""

    def stored(name="t", /, **columns):
        frame = pd.DataFrame(columns)
        connection.from_df(frame).create(name)
        return frame

    return stored


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture
def trial(store, rng):
    """Table t: `age` and `site` decide `drug`, which acts on `cured` only through `dose`."""
    n = 8_000
    age, site, noise = rng.integers(2, size=n), rng.integers(3, size=n), rng.integers(4, size=n)
    treated = rng.random(n) < 0.05 + 0.45 * age + 0.22 * site
    dose = rng.random(n) < 0.2 + 0.5 * treated
    fit = rng.integers(2, size=n)
    cured = rng.random(n) < 0.05 + 0.45 * dose + 0.45 * fit
    return store(
        drug=np.where(treated, "new", "old"),
        age=age,
        site=site,
        noise=noise,
        dose=dose,
        fit=fit,
        cured=cured,
        days=rng.normal(10 + 3 * age - treated),
    )
