"""Clusters, codes and keys."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scipy.signal import lfilter

from benchmarks.bias_designs import DESIGNS, households, persons

QUERY = "SELECT t, avg(y) FROM t GROUP BY t"


def test_a_trial_randomised_by_person_is_fair_and_its_intervals_cover(db):
    reports = [DESIGNS["Randomised by person, not declared"].report(db, seed) for seed in range(10)]
    assert all(report.cluster == ["person"] for report in reports)
    assert sum(report.biased is False for report in reports) >= 9
    naive = [report.effects.df().iloc[0] for report in reports]
    assert sum(each.low < 0 < each.high for each in naive) >= 9


@pytest.mark.parametrize("arguments", [{}, {"cluster": "who"}, {"cluster": ["who", "region"]}])
def test_the_interval_is_the_cluster_robust_one(db, store, rng, arguments):
    frame = store(**persons(0)(rng, 2_000).rename(columns={"person": "who"}))
    fit = smf.ols("y ~ t", frame).fit(
        cov_type="cluster", cov_kwds={"groups": frame.who}, use_t=True
    )
    report = db.bias(QUERY, covariates=[], **arguments)
    naive = report.effects.df().iloc[0]
    assert report.cluster[0] == "who"
    assert (naive.low, naive.high) == approx(tuple(fit.conf_int().loc["t"]), abs=0.004)
    unclustered = db.bias(QUERY, covariates=[], cluster=[]).effects.df().iloc[0]
    assert unclustered.high - unclustered.low < (naive.high - naive.low) / 2


def test_clusters_of_one_row_and_rows_with_no_id_change_little(db, store, rng):
    z, m, t = rng.integers(2, size=(3, 3_000))
    ids = np.where(rng.random(3_000) < 0.5, np.nan, np.arange(3_000))
    store(z=z, m=m, t=t, unit=ids, y=rng.normal(5 + z * t + 2 * m * t))
    plain, clustered = (
        db.bias(QUERY, covariates="z", mediators="m", cluster=each).effects.df().iloc[:, 3:]
        for each in ([], "unit")
    )
    np.testing.assert_allclose(clustered, plain, atol=0.002)


def test_a_persons_trait_is_tested_once_a_person(db, store, rng):
    store(**persons(0)(rng, 2_000))
    assert db.bias(QUERY, covariates=["age", "region"], cluster=[]).biased is True
    assert db.bias(QUERY, covariates=["age", "region"]).biased is False
    store("u", **persons(1.5)(rng, 2_000))
    assert db.bias(QUERY.replace("FROM t", "FROM u"), covariates=["age", "region"]).biased is True


def test_a_threshold_on_a_quantity_makes_no_cluster(db, store, rng):
    age = rng.integers(20, 90, 2_000)
    store(age=age, t=age > 65, y=rng.normal(age))
    assert db.bias(QUERY, covariates=[]).cluster == []


@pytest.mark.parametrize("name", ["household_id", "hh"])
@pytest.mark.parametrize("size", [4, 60])
def test_an_integer_id_is_a_code_as_its_text_is(db, connection, store, rng, name, size):
    store(**households(size)(rng, 6_000).rename(columns={"household_id": name}))
    connection.execute(f"CREATE TABLE u AS SELECT * REPLACE ({name}::VARCHAR AS {name}) FROM t")
    number, text = (db.bias(QUERY.replace("FROM t", f"FROM {t}"), covariates=name) for t in "tu")
    naive, found = number.effects.df().iloc[0], number.effects.df().iloc[1]
    assert number.binned == []
    assert naive.difference > 10
    assert abs(found.difference) < 0.6
    assert found.difference == approx(text.effects.df().difference[1])
    rewritten = [row[1] for row in connection.sql(number.sql).fetchall()]
    assert rewritten == approx(number.averages.df().total.tolist())


def test_a_code_beside_a_quantity_agrees_with_fixed_effects(db, store, rng):
    frame = store(**households(8, with_price=True)(rng, 4_000))
    within = frame - frame.groupby("household_id").transform("mean")
    expected = smf.ols("y ~ t + price", within).fit()
    found = db.bias(QUERY, covariates=["household_id", "price"]).effects.df().iloc[1]
    assert found.difference == approx(expected.params["t"], abs=expected.bse["t"])


def test_a_code_that_confounds_is_found(db, store, rng):
    store(**households(10)(rng, 5_000))
    report = db.bias(QUERY)
    assert (report.covariates, report.binned) == (["household_id"], [])
    assert abs(report.effects.df().difference[1]) < 0.6


def test_a_key_is_never_a_covariate(db, store, rng):
    z = rng.integers(2, size=500)
    store(order_id=np.arange(500), z=z, t=rng.random(500) < 0.3 + 0.4 * z, y=rng.normal(z))
    report = db.bias(QUERY, covariates=["order_id", "z"])
    assert (report.covariates, report.left_out) == (["z"], {"order_id": "a key"})
    assert report._analysis.study.keys == ["order_id"]


@pytest.mark.parametrize("covariates", ["household_id", None])
def test_a_cluster_within_which_the_treatment_varies_can_confound(db, store, rng, covariates):
    store(**households(10)(rng, 3_000))
    report = db.bias(QUERY, covariates=covariates, cluster="household_id")
    assert report.covariates == ["household_id"]
    assert not report.balance.df().balanced[0]
    assert abs(report.effects.df().difference[1]) < 0.7


@pytest.mark.parametrize(("shared", "cluster"), [(1.0, ["household_id"]), (0.0, [])])
def test_an_id_that_repeats_is_the_unit_where_that_widens(db, store, rng, shared, cluster):
    household, t = rng.integers(300, size=6_000), rng.integers(2, size=6_000)
    frame = store(
        household_id=household, t=t, y=rng.normal(t * rng.normal(0, shared, 300)[household])
    )
    groups = {"cov_type": "cluster", "cov_kwds": {"groups": household}} if shared else {}
    fit = smf.ols("y ~ t", frame).fit(**groups)
    report = db.bias(QUERY, covariates=[])
    naive = report.effects.df().iloc[0]
    assert report.cluster == cluster
    assert naive.high - naive.low == approx(3.92 * fit.bse["t"], rel=0.03)


@pytest.mark.parametrize("rows_a_day", [1, 4])
def test_runs_of_one_treatment_in_time_are_the_unit(db, connection, rows_a_day):
    day, covered = np.arange(364).repeat(rows_a_day), 0
    for seed in range(10):
        weather = lfilter([1], [1, -0.8], np.random.default_rng(seed).normal(size=364))
        dates = pd.Timestamp("2024-01-01") + pd.to_timedelta(day, "D")
        connection.register(
            "t", pd.DataFrame({"sold": dates, "t": day // 14 % 2, "y": weather[day]})
        )
        report = db.bias(QUERY)
        naive = report.effects.df().iloc[0]
        covered += naive.low < 0 < naive.high
        assert (report.cluster, report.biased is True) == (["sold"], False)
    assert covered >= 9


def test_a_treatment_drawn_afresh_each_day_has_no_runs(db, store, rng):
    weather = lfilter([1], [1, -0.8], rng.normal(size=700))
    store(date=pd.date_range("2024-01-01", periods=700), t=rng.integers(2, size=700), y=weather)
    assert db.bias(QUERY).cluster == []


def test_a_quantity_or_a_category_is_no_unit_whatever_it_explains(db, store, rng):
    hours, job = rng.integers(60, size=5_000), rng.integers(30, size=5_000)
    t = rng.random(5_000) < (hours + job) / 90
    store(
        hours_per_week=hours, job=np.char.add("j", job.astype(str)), t=t, y=rng.normal(hours + job)
    )
    assert db.bias(QUERY, covariates=[]).cluster == []


def test_names_are_no_covariates(db, store, rng):
    names = np.array(["".join(each) for each in rng.choice(list("abcdefgh"), (400, 6))])
    kind = rng.integers(2, size=4_000)
    given = names[rng.integers(200, size=4_000) + 200 * kind]
    store(who=given, kind=kind, t=rng.random(4_000) < 0.2 + 0.6 * kind, y=rng.normal(kind))
    report = db.bias(QUERY)
    assert (report.covariates, report.left_out) == (["kind"], {"who": "free text"})


def test_each_context_has_its_own_runs(db, store, rng):
    day, shop = np.tile(np.arange(120), 2), np.arange(2).repeat(120)
    store(day=day, shop=shop, t=(day < 60) == shop, y=rng.normal(size=240).cumsum())
    both = db.bias("SELECT t, shop, avg(y) FROM t GROUP BY ALL", covariates=[]).effects.df()
    alone = db.bias(QUERY.replace("GROUP", "WHERE shop = 0 GROUP"), covariates=[]).effects.df()
    assert (both.low[0], both.high[0]) == approx((alone.low[0], alone.high[0]))
