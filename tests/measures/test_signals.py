"""The measures of drug safety that rest on strata, or on a fitted prior."""

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

import corrsql
from corrsql.measures.gamma_poisson import Prior
from tests.analysis.made import COLUMNS, lines, ticks
from tests.notes import noted

SHRUNK = ["ebgm", "eb05", "eb95"]


@pytest.fixture(scope="module")
def reports():
    """Items 4 and 5 go with one sex; 6 and 7 go together, but with opposite sexes."""
    held, _ = ticks(1, baskets=3000, items=25)
    rng = np.random.default_rng(1)
    sex = rng.integers(0, 2, len(held))
    held[:, 4:6] = rng.random((len(held), 2)) < np.where(sex, 0.3, 0.01)[:, None]
    held[:, 6] = rng.random(len(held)) < np.where(sex, 0.3, 0.02)
    held[:, 7] = rng.random(len(held)) < np.where(sex, np.where(held[:, 6], 0.08, 0.002), 0.3)
    strata = [held[sex == one] for one in (0, 1)]
    expected = sum(np.outer(one.sum(0), one.sum(0)) / len(one) for one in strata)
    return lines(held, sex=sex), held.T.astype(int) @ held, expected


def places(rows):
    return rows.lhs.str[1:].astype(int), rows.rhs.str[1:].astype(int)


def test_the_prior_is_recovered_from_the_pairs_that_were_seen():
    rng = np.random.default_rng(0)
    expected = rng.choice([0.1, 0.5, 2, 10], 200_000)
    lifts = np.where(
        rng.random(200_000) < 0.1, rng.gamma(4, 2, 200_000), rng.gamma(5, 0.2, 200_000)
    )
    seen = pd.DataFrame({"count": rng.poisson(lifts * expected), "expected": expected})
    bins = seen[(seen["count"] > 0) & (expected == 10)].value_counts().reset_index(name="pairs")
    prior = Prior.fit(*bins.to_numpy(float).T)
    fitted = sorted(np.hstack([prior.shapes, prior.rates, np.exp(prior.log_weights)]).tolist())
    assert np.ravel(fitted) == pytest.approx([4, 0.5, 0.1, 5, 5, 0.9], rel=0.15)


def shrunk(prior, count, expected):
    return [prior.posterior(count, expected, share) for share in (None, 0.05, 0.95)]


@pytest.mark.parametrize(("count", "expected"), [(0, 3.0), (1, 0.01), (4, 0.5), (60, 11.0)])
def test_the_posterior_equals_numerical_integration(count, expected):
    prior = Prior(np.array([[3.0], [20]]), np.array([[0.4], [20]]), np.log([[0.07], [0.93]]))
    mean, low, high = np.ravel(shrunk(prior, np.array([count]), np.array([expected])))
    lift = np.geomspace(1e-6, 300, 40_001)
    density = 0.07 * stats.gamma.pdf(lift, 3, scale=2.5) + 0.93 * stats.gamma.pdf(
        lift, 20, scale=0.05
    )
    density *= stats.poisson.pmf(count, lift * expected)
    below = integrate.cumulative_trapezoid(density, lift, initial=0)
    assert np.interp([low, high], lift, below / below[-1]) == pytest.approx([0.05, 0.95], abs=1e-4)
    assert np.log(mean) == pytest.approx(
        np.trapezoid(density * np.log(lift), lift) / below[-1], abs=1e-4
    )


@pytest.mark.parametrize("measure", ["ic025", "eb05"])
def test_the_expected_count_is_stratified(db, reports, measure):
    rows, counts, expected = reports
    baskets = db.baskets(rows, **COLUMNS)
    options = {"measures": ["ic025", *SHRUNK], "stratify": "sex"}
    pairs = baskets.pairs(measure, top=None, **options)
    found = pairs.df()
    assert len(found) == np.triu(counts > expected, 1).sum()
    count, chance = counts[places(found)], expected[places(found)]
    ic = np.log2((count + 0.5) / (chance + 0.5))
    np.testing.assert_allclose(
        found.ic025, ic - 3.3 * (count + 0.5) ** -0.5 - 2 * (count + 0.5) ** -1.5
    )
    met = np.triu(counts > 0, 1)
    prior = Prior.fit(counts[met] * 1.0, expected[met], np.ones(met.sum()))
    np.testing.assert_allclose(found[SHRUNK].T, shrunk(prior, count, chance), rtol=0.01)

    assert found[measure].is_monotonic_decreasing
    assert set(found.lhs[:2] + found.rhs[:2]) == {"i0i1", "i6i7"}
    floor = found[measure][4]
    for limit in ({"top": 5}, {"threshold": floor - 1e-6, "min_count": 2}):
        pd.testing.assert_frame_equal(
            baskets.pairs(measure, **limit, **options).df(), found.head(5)
        )
    pairs.save("signals")
    pd.testing.assert_frame_equal(db.result("signals").score(rows, stratify="sex").df(), found)
    assert len(pairs.recommend(["i1"], top=1)) == 1


def test_each_group_has_its_own_prior(db, reports):
    grouped = db.baskets(reports[0], **COLUMNS).pairs("ebgm", by="sex", top=4).df()
    alone = db.baskets(reports[0], **COLUMNS, where="sex = 1").pairs("ebgm", top=4).df()
    np.testing.assert_allclose(grouped.ebgm[4:], alone.ebgm, rtol=1e-4)


def test_the_macros_stratify_ic025(db, connection, reports):
    connection.from_df(reports[0]).create("reports")
    db.install()
    expected = db.baskets("reports", **COLUMNS).pairs("ic025", top=9, stratify="sex").df()
    call = (
        "corrsql_pairs('reports', basket := 'basket', item := 'item', measure := 'ic025', top := 9"
    )
    found = connection.sql(f"FROM {call}, stratify := 'sex')").df()
    pd.testing.assert_frame_equal(found, expected, check_dtype=False)


def test_edges(db):
    baskets = db.baskets([["a", "b"], ["a", "b"], ["c"]])
    assert "rough_prior" in noted(baskets.pairs("ebgm"))
    assert len(db.baskets([["a"], ["b"]]).pairs("eb05")) == 0
    assert baskets.pairs("eb95", direction="negative").df().eb95.notna().all()
    assert list(corrsql.describe_measures(SHRUNK).measure) == SHRUNK
    with pytest.raises(corrsql.InputError, match="Use pairs"):
        baskets.rules(sort="ebgm")


def test_the_figures_of_caers(db, data):
    cases = db.baskets(data / "baskets" / "caers.parquet", basket="id", item=["var1", "var2"])
    sides = {"lhs": "var1", "rhs": "var2"}
    signals = cases.pairs("eb05", threshold=2, measures="ebgm", **sides)
    assert noted(signals)["prior"]["pairs"] == 17_189
    best = signals.df().iloc[0]
    assert (len(signals), best["count"]) == (131, 16)
    assert (best.ebgm, best.eb05) == pytest.approx((23.4, 15.7), rel=0.01)
    measures = ["chi_square", "chi_square_yates", "odds_ratio_low"]
    evans = cases.pairs("relative_risk", threshold=2, min_count=3, measures=measures, **sides)
    assert [len(evans.filter(f"{name} >= 4")) for name in measures[:2]] == [345, 319]
    assert len(evans.filter("odds_ratio_low IS NULL")) == 0
