"""One population for every way of adjusting; survey weights; and the account of the rows."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scipy.optimize import brentq
from scipy.special import expit

import corrsql

QUERY = "SELECT t, avg(y) FROM t GROUP BY t"


def total(report):
    return report.effects.df().query("kind == 'total'").iloc[0]


def by_definition(frame):
    """Each value's average and the share counted, with the floor found by a search."""
    cells = frame.assign(total=frame.w * frame.y).groupby(["z", "t"])
    sizes, sums = (cells[name].sum().unstack(fill_value=0) for name in ("w", "total"))
    least_rows = sizes.sum().min() ** (2 / 3) / 2
    kept = (cells.size().unstack(fill_value=0) >= 5).all(axis=1)
    size, rarest = sizes[kept].sum(axis=1), sizes[kept].min(axis=1) / sizes[kept].sum(axis=1)
    floor = brentq(lambda floor: size @ np.minimum(floor, rarest) - least_rows, 0, 1, xtol=1e-15)
    counted = size * np.minimum(1, rarest / floor) * (rarest / floor >= 0.1)
    return (counted @ (sums / sizes)[kept] / counted.sum()).tolist(), counted.sum() / frame.w.sum()


@pytest.mark.parametrize("seed", range(8))
def test_every_way_of_adjusting_speaks_for_the_same_rows(db, connection, store, seed):
    rng, n, is_survey = np.random.default_rng(seed), 20_000, seed % 2
    blocks = rng.integers(2, 5)
    z = rng.integers(blocks, size=n)
    chance = np.append(0.5, np.exp(rng.uniform(np.log(0.003), np.log(0.6), blocks - 1)))
    t = 1 * (rng.random(n) < chance[z])
    w = rng.uniform(1, 3, n) if is_survey else np.ones(n)
    y = z + t * rng.normal(0, 2, blocks)[z] + rng.normal(0, 0.1, n)
    frame = store(z=z, t=t, y=y, w=w / w.mean(), raw=500 * w, noise=rng.normal(size=n))
    expected, share = by_definition(frame)
    survey = {"sampling_weight": "raw"} if is_survey else {}

    ways = [("matching", ["z"], 1e-9), ("weighting", ["z"], 0.02), ("auto", ["z", "noise"], 0.05)]
    for method, covariates, tolerance in ways:
        report = db.bias(QUERY, covariates=covariates, method=method, exclude="w", **survey)
        averages = report.averages.df()
        assert averages.total.tolist() == approx(expected, abs=tolerance)
        assert averages.matched_share.tolist() == approx([share] * 2, abs=tolerance)
        assert total(report).difference == approx(averages.total.diff()[1])
        assert [row[1] for row in connection.sql(report.sql).fetchall()] == approx(
            list(averages.total)
        )
    db.install()
    weight = ", sampling_weight := 'raw'" * is_survey
    call = f"corrsql_adjusted('t', treatment := 't', outcome := 'y', covariates := ['z']{weight})"
    assert connection.sql(f"FROM {call}").df().total.tolist() == approx(expected)


@pytest.fixture
def opposed(store, rng):
    def stored(chance):
        z = rng.integers(2, size=40_000)
        t = 1 * (rng.random(40_000) < np.where(z, chance, 0.5))
        store(z=z, t=t, noise=rng.normal(size=40_000), y=rng.normal(t * np.where(z, -2, 1)))

    return stored


@pytest.mark.parametrize("covariates", [["z"], ["z", "noise"]])
def test_a_column_of_noise_leaves_the_figure_and_its_change_of_sign(db, opposed, covariates):
    opposed(0.05)
    report = db.bias(QUERY, covariates=covariates)
    assert total(report).difference == approx(-0.5, abs=0.06)
    split = report._details.opposed
    assert [row.value for row in split.rows] == ["0", "1"]
    assert [row.difference for row in split.rows] == approx([1, -2], abs=0.1)
    assert "changes sign with z" in str(report)


def test_an_effect_of_one_sign_is_not_said_to_change(db, store, rng):
    z, t = rng.integers(10, size=5_000), rng.integers(2, size=5_000)
    store(z=z, t=t, y=rng.normal(t * (z > 4)))
    assert db.bias(QUERY, covariates="z")._details.opposed is None


def test_the_rows_that_count_for_less_are_named_and_min_block_keeps_them(db, opposed):
    opposed(0.002)
    report = db.bias(QUERY, covariates="z")
    assert 0.5 < total(report).matched_share < 0.7
    assert "of those where z is 1." in str(report)
    assert total(db.bias(QUERY, covariates="z", min_block=5)).matched_share == 1


def test_blocks_that_are_only_small_are_not_dropped_from_the_population(db, store, rng):
    z = np.where(rng.random(2_000) < 0.7, 0, rng.integers(1, 60, 2_000))
    t = rng.integers(2, size=2_000)
    store(z=z, t=t, y=rng.normal(t * np.where(z, -4, 1), 0.1))
    assert total(db.bias(QUERY, covariates="z")).difference == approx(-0.5, abs=0.15)


@pytest.fixture
def survey(store, rng):
    z, w = rng.normal(size=1_500), rng.uniform(200, 3_000, 1_500)
    t = 1 * (rng.random(1_500) < expit(z / 2))
    return store(z=z, t=t, y=rng.normal(z + t * w / 1_000), w=w, tiny=w / 1e9, whole=w.round())


def test_survey_weights_get_the_sandwich_at_any_scale(db, survey):
    fit = smf.wls("y ~ t", survey, weights=survey.w).fit(cov_type="HC2")
    asked = {"covariates": "z", "exclude": ["w", "tiny", "whole"]}
    one, other = (db.bias(QUERY, sampling_weight=each, **asked) for each in ("w", "tiny"))
    naive = one.effects.df().iloc[0]
    assert (naive.low, naive.high) == approx(tuple(fit.conf_int().loc["t"]), abs=0.003)
    pd.testing.assert_frame_equal(one.effects.df(), other.effects.df(), rtol=1e-5)
    assert total(one).low < np.average(survey.w, weights=survey.w) / 1_000 < total(one).high
    assert one._details.sizes == survey.t.value_counts().sort_index().tolist()


def test_a_count_says_how_many_rows_it_makes(db, survey):
    said = str(db.bias(QUERY, covariates=[], weight="whole"))
    assert f"1,500 rows are taken for {survey.whole.sum():,.0f}" in said


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"weight": "whole", "sampling_weight": "w"}, "not both"),
        ({"sampling_weight": "z"}, "missing or negative"),
        ({"weight": "w"}, "sampling_weight"),
    ],
)
@pytest.mark.usefixtures("survey")
def test_wrong_weights_are_refused(db, arguments, message):
    with pytest.raises(corrsql.InputError, match=message):
        db.bias(QUERY, covariates=[], **arguments)


@pytest.mark.parametrize("draw", ["normal", "integers"])
def test_a_confounder_with_gaps_gives_the_complete_rows_figure_too(db, store, rng, draw):
    z = rng.normal(size=8_000) if draw == "normal" else rng.integers(3, size=8_000) - 1
    t = 1 * (rng.random(8_000) < expit(z))
    store(z=np.where(rng.random(8_000) < 0.3, np.nan, z), t=t, y=rng.normal(z))
    report = db.bias(QUERY, covariates="z")
    alone = total(db.bias(QUERY.replace("GROUP", "WHERE z IS NOT NULL GROUP"), covariates="z"))
    found, lead = total(report), report._details.lead
    assert lead.complete == approx(alone.difference, abs=0.01)
    assert found.low == approx(alone.low, abs=0.01)
    assert found.low < 0 < 0.1 < found.difference < found.high
    assert found.p > 0.05
    assert "In the complete rows the figure is" in str(report)
    assert len(report.effects.df()) == 3


def test_a_treated_row_among_unlike_controls_gives_none_of_them_much_weight(db, store, data):
    men = pd.read_parquet(data / "confounding/lalonde_cps.parquet").rename(
        columns={"treat": "t", "re78": "y"}
    )
    poor = men.query("t == 0 and re75 < 7000")
    chance = (1 + 2 * poor.black) / (1 + 2 * poor.black).sum()
    controls = poor.iloc[np.random.default_rng(1).choice(len(poor), 430, False, chance)]
    frame = store(**pd.concat([men.query("t == 1"), controls], ignore_index=True))
    names = ["age", "educ", "black", "hisp", "marr", "nodegree", "re74", "re75"]
    e = smf.logit(f"t ~ {' + '.join(names)}", frame).fit(disp=0).predict()
    odds = np.where(frame.t, 1, e / (1 - e))
    plain = smf.wls(f"y ~ t + {' + '.join(names)}", frame, weights=odds).fit(cov_type="HC0")
    report = db.bias(QUERY, covariates=names, population="treated")
    assert total(report).high - total(report).low < 1.5 * 3.92 * plain.bse["t"]
    assert report.averages.df().effective_n.min() > 30
