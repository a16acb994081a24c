"""What the report concludes on tables that once misled it."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit

from benchmarks import bias_studies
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


@pytest.mark.parametrize(("lost", "biased"), [((0.3, 0.03), None), ((0.2, 0.2), False)])
def test_outcomes_that_go_missing_in_one_group_forbid_reassurance(db, store, rng, lost, biased):
    t, z = rng.integers(2, size=(2, 4000))
    y = np.where(rng.random(4000) < np.array(lost)[t], np.nan, rng.normal(size=4000))
    frame = store(t=t, z=z, y=y)
    report = db.bias(QUERY)
    assert report.biased is biased
    for value, rows in frame.groupby("t"):
        assert f"{rows.y.count():,} of {len(rows):,} for t {value}" in str(report)
    assert ("No bias found" in str(report)) == (biased is False)


def test_with_nothing_to_search_nothing_is_vouched_for(db, store, rng):
    store(customer_id=np.arange(2000), t=rng.integers(2, size=2000), y=rng.normal(size=2000))
    report = db.bias(QUERY)
    assert report.biased is None
    assert str(report).startswith("Undecided")


def test_a_confounder_with_gaps_is_not_like_with_like(db, store, rng):
    z = rng.integers(2, size=5000)
    t, y = rng.random(5000) < 0.2 + 0.6 * z, rng.normal(z)
    store(z=z, gappy=np.where(rng.random(5000) < 0.3, np.nan, z), t=t, y=y)
    assert "like with like" in str(db.bias(QUERY, covariates="z", exclude="gappy"))
    assert "like with like" not in str(db.bias(QUERY, covariates="gappy", exclude="z"))


def test_an_imbalance_that_is_spread_over_small_contexts_is_found(db, store, rng):
    place, z = rng.integers(20, size=2400), rng.normal(size=2400)
    fair, leaning = (rng.random(2400) < expit(lean * z) for lean in (0, 0.3))
    store(place=place, z=z, fair=fair, leaning=leaning, y=rng.normal(z))
    query = "SELECT {0}, place, avg(y) FROM t GROUP BY {0}, place"
    asked = {"covariates": "z", "exclude": ["fair", "leaning"]}
    assert db.bias(query.format("fair"), **asked).biased is False
    assert db.bias(query.format("leaning"), **asked).biased is True


@pytest.mark.parametrize("covariates", [None, "z"])
def test_a_few_rows_cannot_reassure(db, connection, store, rng, covariates):
    store("many", t=np.arange(2_000) % 2, z=np.arange(2_000) // 2 % 5, y=rng.normal(size=2_000))
    for rows, biased in (40, None), (2_000, False):
        connection.execute(f"CREATE OR REPLACE TABLE t AS FROM many LIMIT {rows}")
        assert db.bias(QUERY, covariates=covariates).biased is biased


@pytest.mark.slow
def test_whole_studies_are_covered_and_only_the_clean_reassure():
    found = pd.DataFrame(map(bias_studies.judged, range(5_000, 5_060)))
    assert found.covers.mean() > 0.88
    assert found[~found.is_clean].reassures.sum() <= 1
    assert found[found.is_clean].reassures.mean() > 0.75


def test_a_group_too_small_to_test_forbids_reassurance(db, store, rng):
    store(t=np.repeat([0, 1, 2], [1_500, 1_494, 6]), z=rng.normal(size=3_000), y=rng.random(3_000))
    assert db.bias(QUERY, covariates="z").biased is None


@pytest.mark.parametrize("treatment", ["t", "sold >= '2024-07-01'"])
def test_a_before_and_an_after_have_units_and_are_undecided(db, store, rng, treatment):
    sold = pd.date_range("2024-01-01", periods=366).repeat(3)
    store(sold=sold, t=sold >= "2024-07-01", x=rng.random(1_098), y=rng.normal(sold.dayofyear / 50))
    report = db.bias(
        f"SELECT {treatment}, avg(y) FROM t GROUP BY 1", exclude=["t"] * (treatment != "t")
    )
    assert (report.cluster, report.biased) == (["sold"], None)


@pytest.mark.parametrize("kind", ["contexts", "trend", "weights"])
def test_other_unequal_losses_forbid_reassurance(db, store, rng, kind):
    (t, g), x, y = rng.integers(2, size=(2, 4_000)), rng.random(4_000), rng.normal(size=4_000)
    is_lost = (y < -0.5) & (t == g if kind == "contexts" else t == 1)
    store(t=t, g=g, x=x, y=np.where(is_lost & (kind != "weights"), np.nan, y), w=1.0 - is_lost)
    queries = {
        "contexts": "SELECT t, g, avg(y) FROM t GROUP BY ALL",
        "trend": "SELECT regr_slope(y, t) FROM t",
    }
    weight = "w" if kind == "weights" else None
    report = db.bias(queries.get(kind, QUERY), exclude="w", sampling_weight=weight)
    assert str(report).startswith("Undecided: y is missing")
