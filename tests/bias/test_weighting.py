"""The doubly robust estimate, against statsmodels and against the definitions."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from pytest import approx
from scipy.special import expit
from statsmodels.treatment.treatment_effects import TreatmentEffect

import corrsql
from benchmarks import bias_designs

QUERY = "SELECT t, avg(y) FROM t GROUP BY t"


def total(report):
    return report.effects.df().query("kind == 'total'").iloc[0]


def assert_sql_agrees(connection, report):
    found = connection.sql(report.sql).df().iloc[:, -1].astype(float)
    np.testing.assert_allclose(np.sort(found), np.sort(report.averages.df().total), rtol=1e-7)


@pytest.fixture
def study(store, rng):
    a, b = rng.normal(size=(2, 4_000))
    t = 1 * (rng.random(4_000) < expit(0.6 * a - 0.4 * b))
    return store(a=a, b=b, t=t, y=20 + 2 * a + b + t * (1 + a) + rng.normal(size=4_000))


def test_all_rows_agree_with_statsmodels_aipw(db, connection, study):
    chance = smf.logit("t ~ a + b", study).fit(disp=0)
    theirs = TreatmentEffect(smf.ols("y ~ a + b", study), study.t.to_numpy(), chance).aipw()
    report = db.bias(QUERY, covariates=["a", "b"], population="all")
    found = total(report)
    assert report.method == "weighting"
    assert found.difference == approx(theirs.effect[0], abs=theirs.sd[0] / 5)
    assert (found.high - found.low) / 3.92 == approx(theirs.sd[0], rel=0.05)
    assert report.averages.df().total.tolist() == approx(theirs.effect[1:], abs=0.01)
    assert_sql_agrees(connection, report)


@pytest.mark.parametrize("population", ["overlap", "treated"])
def test_other_populations_agree_with_their_formulas(db, connection, study, population):
    e, t, y = smf.logit("t ~ a + b", study).fit(disp=0).predict(), study.t, study.y
    m0, m1 = (smf.ols("y ~ a + b", study[t == arm]).fit().predict(study) for arm in (0, 1))
    if population == "treated":
        mass, terms = t, (t - (1 - t) * e / (1 - e)) * (y - m0)
    else:
        mass, terms = (t - e) ** 2, (t - e) * (y - e * m1 - (1 - e) * m0)
    expected = terms.sum() / mass.sum()
    error = np.sqrt(((terms - expected * mass) ** 2).sum()) / mass.sum()
    report = db.bias(QUERY, covariates=["a", "b"], population=population)
    found = total(report)
    assert found.difference == approx(expected, abs=error / 3)
    assert (found.high - found.low) / 3.92 == approx(error, rel=0.05)
    assert_sql_agrees(connection, report)


@pytest.mark.parametrize("method", ["matching", "weighting"])
@pytest.mark.parametrize("population", ["treated", "all"])
def test_three_values_in_contexts_with_counts(db, connection, store, rng, method, population):
    n = 3_000
    z, shop = rng.integers(3, size=n), rng.choice(["north", None], n)
    t = rng.binomial(2, 0.3 + 0.15 * z)
    rows = store(shop=shop, z=z, t=t, y=rng.normal(z * (1 + t), 0.3), w=rng.integers(4, size=n))
    query = "SELECT t, shop, avg(y) FROM t GROUP BY ALL"
    report = db.bias(
        query, covariates="z", weight="w", reference=0, method=method, population=population
    )
    averages, effects = report.averages.df(), report.effects.df().query("kind == 'total'")
    for _, frame in rows.loc[rows.index.repeat(rows.w)].groupby("shop", dropna=False):
        mix = (frame if population == "all" else frame[frame.t > 0]).z.value_counts(normalize=True)
        expected = frame.groupby(["t", "z"]).y.mean().unstack() @ mix
        is_null, tolerance = frame.shop.isna().all(), 1e-9 if method == "matching" else 0.01
        found = averages[averages.shop.isna() == is_null].total
        assert found.tolist() == approx(expected.tolist(), abs=tolerance)
        differences = effects[effects.shop.isna() == is_null].difference
        assert differences.tolist() == approx((expected[1:] - expected[0]).tolist(), abs=tolerance)
    assert_sql_agrees(connection, report)


def test_counts_give_what_their_rows_give(db, store, study):
    counts = store("counts", **study.head(600).assign(w=np.arange(600) % 3 + 1))
    store("many", **counts.loc[counts.index.repeat(counts.w)].drop(columns="w"))
    arguments = {"covariates": ["a", "b"], "cluster": []}
    one = total(db.bias(QUERY.replace("FROM t", "FROM counts"), weight="w", **arguments))
    other = total(db.bias(QUERY.replace("FROM t", "FROM many"), **arguments))
    assert (one.low, one.high) == approx((other.low, other.high), abs=0.03)


def test_a_large_table_is_fitted_on_a_sample_and_scored_in_full(db, connection, store, rng):
    x = rng.normal(size=200_000)
    t = 1 * (rng.random(200_000) < expit(x - 3))
    store(x=x, t=t, y=x + t * (1 + x) + rng.normal(size=200_000))
    report = db.bias(QUERY, covariates="x", population="treated")
    assert "hash(place" in report.effects.sql
    assert total(report).difference == approx(1 + x[t == 1].mean(), abs=0.03)
    assert abs(report.covariate_balance.df().after[0]) < 0.05
    assert_sql_agrees(connection, report)


def test_missing_values_dates_and_a_huge_mean(db, connection, store, rng):
    x, day = rng.normal(size=3_000), rng.integers(700, size=3_000)
    is_missing = rng.random(3_000) < 0.2
    level = np.where(is_missing, 2, x) + day / 350
    t = rng.random(3_000) < expit(level - 1.5)
    store(
        x=np.where(is_missing, rng.choice([np.nan, np.inf], 3_000), x),
        day=pd.Timestamp("2020-01-01") + pd.to_timedelta(day, "D"),
        t=t,
        y=np.where(rng.random(3_000) < 0.1, np.nan, 1e9 + 3 * level + t + rng.normal(size=3_000)),
    )
    report = db.bias(QUERY, covariates=["x", "day"])
    found = total(report)
    assert found.low < 1 < found.high < found.low + 0.25
    assert_sql_agrees(connection, report)


def test_a_continuous_mediator_is_held_level_by_a_model(db, store, rng):
    t = rng.integers(2, size=4_000)
    m = rng.normal(t)
    store(t=t, m=m, y=rng.normal(2 * m + 0.5 * t))
    direct = db.bias(QUERY, covariates=[], mediators="m").effects.df().iloc[2]
    assert direct.low < 0.5 < direct.high < 0.7


def test_the_balance_is_the_standardised_mean_difference(db, study):
    groups = study.groupby("t")[["a", "b"]]
    before = groups.mean().diff().iloc[1] / np.sqrt(groups.var(ddof=0).mean())
    report = db.bias(QUERY, covariates=["a", "b"])
    table = report.covariate_balance.df().set_index("covariate")
    assert table.before.tolist() == approx(before.tolist())
    assert table.after.tolist() == approx([0, 0], abs=0.01)
    assert set(report.plot("balance").data["when"]) == {"before", "after"}


def test_groups_that_do_not_overlap_get_no_figure(db, connection, store, rng):
    x = rng.normal(size=3_000)
    store(x=x, t=x > 0.2, y=rng.normal(x))
    report = db.bias(QUERY, covariates="x")
    assert np.isnan(total(report).difference)
    assert (report._details.lead.unmatched, report._details.lead.estimated) == (1, 0)
    assert [row[1] for row in connection.sql(report.sql).fetchall()] == [None, None]
    for method in ("matching", "weighting"):
        with pytest.raises(corrsql.InputError, match="do not overlap"):
            db.bias(QUERY, covariates="x", population="all", method=method)


@pytest.mark.parametrize("covariate", ["z", "x"])
def test_ratios_and_e_values(db, store, rng, covariate):
    t = rng.integers(2, size=20_000)
    frame = store(
        t=t,
        z=rng.integers(2, size=20_000),
        x=rng.random(20_000),
        y=1 * (rng.random(20_000) < 0.2 - 0.1 * t),
    )
    table = sm.stats.Table2x2(pd.crosstab(frame.t, frame.y).to_numpy()[::-1, ::-1])
    for _, row in db.bias(QUERY, covariates=covariate).effects.df().head(2).iterrows():
        expected = table.riskratio, *table.riskratio_confint()
        assert (row.ratio, row.ratio_low, row.ratio_high) == approx(expected, rel=0.003)
        assert row.e_value == approx(1 / row.ratio + np.sqrt(1 / row.ratio * (1 / row.ratio - 1)))
    negative = db.bias(QUERY.replace("(y)", "(y - 0.01)"), covariates=covariate)
    assert negative.effects.df().ratio.isna().all()


@pytest.mark.parametrize(
    "name", [name for name in bias_designs.DESIGNS if name.startswith(("Curv", "Inter", "Thr"))]
)
def test_curved_and_interacting_confounders_are_removed(db, name):
    design = bias_designs.DESIGNS[name]
    effects = design.report(db, seed=0).effects.df()
    naive, found = effects.iloc[0], effects.iloc[1]
    assert naive.low > design.truth + 0.3
    assert found.difference == approx(design.truth, abs=0.75 * (found.high - found.low))


def test_matching_does_not_import_scikit_learn():
    script = """
import sys, corrsql
rows = "SELECT range % 2 AS t, range % 3 AS z, sin(range) AS y FROM range(99)"
query = f"SELECT t, avg(y) FROM ({rows}) GROUP BY t"
assert corrsql.connect().bias(query, covariates="z").method == "matching"
assert "sklearn" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
