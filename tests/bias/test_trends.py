import numpy as np
import pytest
import statsmodels.formula.api as smf
from pytest import approx

import corrsql
from benchmarks.bias_designs import dose

QUERY = "SELECT regr_slope(y, t) FROM d"


@pytest.fixture
def frame(store, rng):
    return store(
        "d", **dose(rng, 1_500), shop=rng.choice(["a", "b"], 1_500), w=rng.integers(3, size=1_500)
    )


def test_slopes_within_blocks_are_those_of_least_squares(db, connection, frame):
    query = "SELECT shop, regr_slope(y, t) FROM d GROUP BY shop ORDER BY shop"
    report = db.bias(query, covariates="kind", weight="w")
    effects = report.effects.df().set_index(["shop", "kind"])
    for shop, rows in frame.loc[frame.index.repeat(frame.w)].groupby("shop"):
        for kind, formula in (("naive", "y ~ t"), ("total", "y ~ t + kind")):
            fit, found = smf.ols(formula, rows).fit(cov_type="HC1"), effects.loc[shop, kind]
            assert found.difference == approx(fit.params["t"])
            assert (found.high - found.low) / 3.92 == approx(fit.bse["t"], rel=0.04)
    rewritten = connection.sql(report.sql)
    assert rewritten.columns == connection.sql(query).columns
    assert [row[1] for row in rewritten.fetchall()] == approx(
        effects.xs("total", level=1).difference.tolist()
    )


@pytest.mark.parametrize("covariates", [["z", "kind"], None])
def test_a_curved_confounder_is_taken_out_by_models(db, connection, frame, covariates):
    report = db.bias(QUERY, covariates=covariates)
    naive, total = report.effects.df().difference[:2]
    assert report.method == "weighting"
    assert set(report.covariates) >= {"z", "kind"}
    assert naive < 0
    assert total == approx(smf.ols("y ~ t + z + I(z**2) + kind", frame).fit().params["t"], abs=0.02)
    assert connection.sql(report.sql).fetchall() == [(approx(total),)]
    assert report.covariate_balance.df().after.abs().max() < 0.01


def test_a_trend_with_no_confounder_is_fair(db, store, rng):
    t, z = rng.normal(size=(2, 1_000))
    store("d", t=np.where(z > 2, np.nan, t), z=rng.normal(size=1_000), y=rng.normal(t))
    assert db.bias(QUERY).biased is False


def test_the_chart_has_a_line_for_each_group_and_one_for_all(db, frame, tmp_path):
    report = db.bias(QUERY, covariates="kind")
    *_, within, overall = report.plot().layer
    assert set(within.data.group) == {"0", "1", "2"}
    assert np.diff(overall.data.y) / np.diff(overall.data.x) == approx(
        np.polyfit(frame.t, frame.y, 1)[0]
    )
    report.export(tmp_path / "trend.html")
    assert (tmp_path / "trend.html").read_text().count("<svg") == 2


@pytest.mark.parametrize(
    ("query", "arguments", "message"),
    [
        ("SELECT regr_slope(y, t), avg(y) FROM d", {}, "slopes on one exposure"),
        ("SELECT regr_slope(y, t), regr_slope(w, z) FROM d", {}, "slopes on one exposure"),
        ("SELECT regr_slope(y, shop) FROM d", {}, "must be a number"),
        ("SELECT regr_slope(y, w) FROM d WHERE w = 1", {}, "one value"),
        ("SELECT regr_slope(y, t) FROM d WHERE w = 9", {}, "no rows"),
        (QUERY, {"population": "treated"}, "do not apply"),
        (QUERY, {"covariates": "t"}, "it is the treatment"),
    ],
)
def test_mistakes_are_named(db, frame, query, arguments, message):
    with pytest.raises(corrsql.InputError, match=message):
        db.bias(query, **arguments)
