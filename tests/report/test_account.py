"""What the account of a query says. The facts behind it are tested in tests/bias."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from benchmarks.bias_designs import campaign

QUERY = "SELECT t, avg(y) FROM t GROUP BY t"
TREND = "SELECT regr_slope(y, t) FROM t"


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture
def said(db, connection):
    def account(columns, query=QUERY, **arguments):
        connection.execute("DROP TABLE IF EXISTS t")
        connection.from_df(pd.DataFrame(columns)).create("t")
        return str(db.bias(query, **arguments))

    return account


def test_a_column_left_out_is_named_and_nothing_is_vouched_for(said, rng):
    rows = campaign(rng, 5_000)
    partial, whole = said(rows, covariates="age"), said(rows, covariates=["age", "before"])
    assert re.search("Warning: before.*, not adjusted for, still predicts? both t and y", partial)
    assert "like with like" not in partial
    assert "holds" not in partial
    assert whole.startswith("Biased")
    assert "not adjusted for" not in whole
    assert "like with like" in whole
    assert "The direct effect was not computed" in whole


def test_discovered_covariates_are_said_to_be_assumed(said, rng):
    z, u, v = rng.integers(2, size=(3, 20_000))
    t = 1 * (rng.random(20_000) < expit(2 * z + 2 * u - 2))
    m = 1 * (rng.random(20_000) < expit(3 * u + 3 * v - 3))
    rows = {"z": z, "t": t, "m": m, "y": rng.normal(2 * v)}
    discovered, declared = said(rows), said(rows, covariates=["z", "m"])
    assert "assum" in discovered.splitlines()[0]
    assert "assum" not in declared.splitlines()[0]
    assert "\nDeclared\n" in declared
    assert "\nDeclared\n" not in discovered
    assert "like with like" not in discovered


def test_a_treatment_that_a_column_fixes(said, rng):
    score = rng.normal(size=2_000)
    text = said({"score": score, "t": score > 0, "y": rng.normal(score)})
    assert text.startswith("Undecided: t is all but fixed by score")


@pytest.mark.parametrize(
    ("t", "z", "warning"),
    [
        ("ab" * 50, "xy" * 50, "Warning: no adjusted difference"),
        ("ab" * 50, "w" * 20 + "xy" * 40, "Warning: only 20% of the rows"),
        ("abac" * 25, "xxyy" * 25, "no rows can be matched across all values of t"),
    ],
    ids=["none", "few", "only in pairs"],
)
def test_rows_that_cannot_be_matched(said, t, z, warning):
    rows = {"t": list(t), "z": list(z), "y": np.arange(100)}
    assert warning in said(rows, covariates="z", mediators=[])


def test_groups_that_do_not_overlap(said, rng):
    x = rng.normal(size=3_000)
    text = said({"x": x, "t": x > 0.2, "y": rng.normal(x)}, covariates="x")
    assert "was computed, since the groups do not overlap" in text
    assert "like with like" not in text


def test_matching_by_ranges_is_not_like_with_like(said, rng):
    z = rng.random(10_000)
    rows = {"t": rng.random(10_000) < 0.2 + 0.6 * z, "z": z, "y": rng.normal(z, 0.1)}
    assert "like with like" not in said(rows, covariates="z", method="matching")


def test_a_key_among_the_covariates(said, rng):
    z, t = rng.integers(2, size=(2, 500))
    rows = {"order_id": np.arange(500), "z": z, "t": t, "y": rng.normal(z)}
    assert "no two rows are alike in order_id" in said(rows, covariates=["order_id", "z"])


def test_a_fair_trend_and_one_that_reverses(said, rng):
    z, t = rng.integers(2, size=1_000), rng.normal(size=1_000)
    assert said({"z": z, "t": t, "y": rng.normal(t)}, TREND).startswith("No bias found")
    rows = {"z": z, "t": t + 3 * z, "y": rng.normal(t - 6 * z)}
    assert "the slope reverses" in said(rows, TREND, covariates="z")
