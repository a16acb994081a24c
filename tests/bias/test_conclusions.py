"""What the report concludes on tables that once misled it."""

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit

from benchmarks.bias_calibration import outcomes
from benchmarks.bias_designs import DESIGNS, campaign

QUERY = "SELECT t, avg(y) FROM t GROUP BY t"


def test_a_skewed_confounder_leaves_no_false_effect(db):
    found = outcomes(db, DESIGNS["A skewed confounder"], range(10, 18))
    assert found.covers.sum() >= 7
    assert found.difference.mean() == approx(0, abs=0.02)


def test_many_weak_confounders_are_found_together(db):
    found = outcomes(db, DESIGNS["Ten weak confounders, not declared"], range(8))
    assert not found.fair.any()
    assert found.naive.mean() > 1
    assert found.difference.abs().max() < 0.3


def test_a_randomised_trial_is_fair(db):
    assert outcomes(db, DESIGNS["Randomised, not declared"], range(10)).fair.sum() >= 9


def test_the_main_confounder_is_not_dropped_to_keep_rows_matched(db, store, rng):
    store(**campaign(rng, 5_000))
    report = db.bias(QUERY)
    assert {"before", "age"} <= set(report.covariates) <= {"before", "age", "region"}
    assert report.effects.df().difference[1] == approx(10, abs=1.5)


def test_a_column_left_out_that_predicts_both_is_named(db, store, rng):
    store(**campaign(rng, 5_000))
    partial, whole = (db.bias(QUERY, covariates=each) for each in ("age", ["age", "before"]))
    assert partial._analysis.adjustment.omitted[0] == "before"
    assert whole._analysis.adjustment.omitted == []
    assert (whole.biased, whole._details.unbalanced) == (True, [])
    assert db.bias(QUERY, covariates="colour").biased is None


def test_discovered_covariates_are_told_from_declared_ones(db, store, rng):
    z, u, v = rng.integers(2, size=(3, 20_000))
    t = 1 * (rng.random(20_000) < expit(2 * z + 2 * u - 2))
    store(z=z, t=t, m=1 * (rng.random(20_000) < expit(3 * u + 3 * v - 3)), y=rng.normal(2 * v))
    discovered, declared = db.bias(QUERY), db.bias(QUERY, covariates=["z", "m"])
    assert discovered._analysis.adjustment.basis in ("discovered", "assumed")
    assert declared._analysis.adjustment.basis == "given"


def test_declared_covariates_start_no_search(db, trial):
    report = db.bias("SELECT drug, avg(cured) FROM t GROUP BY drug", covariates=["age", "site"])
    assert report.mediators == []
    assert "nats, count" not in report.effects.sql
    assert report.averages.df().direct.isna().all()


@pytest.mark.parametrize(
    ("values", "reference"), [([0, 1], "0"), ([False, True], "false"), ([1, 2], "2")]
)
def test_the_default_reference_is_zero_or_false(db, store, rng, values, reference):
    store(t=rng.choice(values, 200, p=[0.2, 0.8]), y=np.arange(200))
    assert db.bias(QUERY, covariates=[]).reference == reference


def test_a_treatment_given_by_a_threshold_is_not_called_fair(db, store, rng):
    score = rng.normal(size=2_000)
    store(score=score, t=score > 0, y=rng.normal(score))
    report = db.bias(QUERY)
    assert report.biased is None
    assert report._analysis.adjustment.inseparable == ["score"]
