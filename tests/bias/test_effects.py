"""The adjusted figures, against the definitions worked out in pandas."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from benchmarks.bias_calibration import coverage

QUERY = "SELECT arm, avg(y) FROM t GROUP BY arm"


def standardised(frame, values, reference, mediated, min_block):
    """The adjusted average of each value, the share of rows kept, and the effective rows."""
    frame = frame[frame.arm.isin(values)].dropna(subset="y").fillna({"z": -1})
    frame = frame.assign(m=frame.m if mediated else 0)
    cells = frame.groupby(["z", "m", "arm"]).y
    counts = cells.size().unstack(fill_value=0).reindex(columns=values, fill_value=0)
    counts = counts[(counts >= min_block).all(axis=1)]
    if counts.empty:
        return pd.Series(np.nan, values), 0, pd.Series(np.nan, values)
    blocks = frame.z.value_counts()[counts.index.unique("z")]
    within = counts[reference] / counts[reference].groupby("z").transform("sum")
    weights = within.mul(blocks / blocks.sum(), level="z")
    means = cells.mean().unstack().loc[counts.index, values]
    effective = 1 / (1 / counts).mul(weights**2, axis=0).sum()
    return means.mul(weights, axis=0).sum(), counts.to_numpy().sum() / len(frame), effective


@pytest.mark.parametrize("seed", range(4))
def test_random_tables_with_nulls_contexts_and_weights(db, connection, store, seed):
    rng, n, min_block = np.random.default_rng(seed), 260, 2 + 2 * seed
    z = rng.integers(5, size=n)
    rows = store(
        shop=rng.choice(["north", "south"], n),
        arm=np.array(["a", "b", "c"])[rng.binomial(2, 0.25 + 0.1 * z)],
        z=np.where(z == 4, np.nan, z),
        m=rng.integers(2, size=n),
        y=np.where(rng.random(n) < 0.1, np.nan, rng.normal(z)),
        w=rng.integers(4, size=n),
    )
    report = db.bias(
        "SELECT shop, arm, avg(y) FROM t GROUP BY arm, shop",
        covariates="z",
        mediators="m",
        reference="b",
        weight="w",
        min_block=min_block,
    )
    averages = report.averages.df().set_index(["shop", "arm"])
    effects = report.effects.df().set_index(["shop", "arm", "kind"])
    for shop, frame in rows.loc[rows.index.repeat(rows.w)].groupby("shop"):
        found = averages.loc[shop]
        total, share, effective = standardised(frame, ["a", "b", "c"], "b", False, min_block)
        direct, _, _ = standardised(frame, ["a", "b", "c"], "b", True, min_block)
        np.testing.assert_allclose(found.naive, frame.groupby("arm").y.mean())
        np.testing.assert_allclose(found.total, total)
        np.testing.assert_allclose(found.direct, direct)
        np.testing.assert_allclose(found.matched_share, share)
        np.testing.assert_allclose(found.effective_n, effective)
        for arm in "ac":
            for kind in ("total", "direct"):
                pair, share, _ = standardised(frame, [arm, "b"], "b", kind == "direct", min_block)
                effect = effects.loc[shop, arm, kind]
                assert effect.difference == approx(pair[arm] - pair["b"], nan_ok=True)
                assert effect.matched_share == approx(share)
    rewritten = connection.sql(report.sql).df().set_index(["shop", "arm"]).sort_index()
    np.testing.assert_allclose(rewritten["avg(y)"], averages.total)


def test_the_naive_interval_is_welchs_even_about_a_huge_mean(db, store, rng):
    first, second = rng.normal(1e9, 1, 300), rng.normal(1e9 + 0.2, 1.3, 200)
    store(arm=["a"] * 300 + ["b"] * 200, y=np.concatenate([first, second]))
    naive = db.bias(QUERY, covariates=[], mediators=[]).effects.df().iloc[0]
    welch = stats.ttest_ind(second - 1e9, first - 1e9, equal_var=False)
    assert (naive.low, naive.high) == approx(tuple(welch.confidence_interval()), abs=1e-3)
    assert naive.p == approx(welch.pvalue, rel=0.03)


def test_intervals_cover_the_truth(db):
    covered = coverage(db, rows=400, blocks=4, outcome="binary", trials=400, seed=1)
    assert all(0.92 <= share <= 0.985 for share in covered.values()), covered


def test_with_no_block_kept_there_is_no_total(db, store):
    store(arm=["a", "b"] * 30, z=["x", "y"] * 30, y=np.arange(60))
    report = db.bias(QUERY, covariates="z", mediators=[])
    assert report.averages.df().total.isna().all()
    assert report.averages.df().matched_share.tolist() == [0, 0]
    assert report._details.lead.unmatched == 1


def test_a_low_matched_share_is_thin(db, store):
    store(arm=["a", "b"] * 50, z=["both"] * 20 + ["x", "y"] * 40, y=np.arange(100))
    lead = db.bias(QUERY, covariates="z", mediators=[])._details.lead
    assert (lead.thin, lead.total_share) == (1, approx(0.2))


def test_a_test_with_no_power_does_not_call_the_groups_balanced(db, store):
    store(arm=["a", "b"] * 30, z=[f"id{i}" for i in range(60)], y=np.arange(60))
    report = db.bias(QUERY, covariates="z", mediators=[])
    assert report.biased is None
    assert report.balance.df().balanced.isna().all()


def test_many_contexts_do_not_make_a_fair_query_biased(db, store, rng):
    n = 60_000
    store(
        **{
            name: rng.integers(k, size=n)
            for name, k in {"arm": 2, "c": 300, "z": 2, "y": 2}.items()
        }
    )
    report = db.bias("SELECT arm, c, avg(y) FROM t GROUP BY ALL", covariates="z", mediators=[])
    assert not report.balance.df().balanced.all()
    assert report.biased is False


def test_matching_bins_a_continuous_covariate_here_and_in_the_sql(db, connection, store, rng):
    z = rng.random(10_000)
    store(arm=rng.random(10_000) < 0.2 + 0.6 * z, z=z, y=rng.normal(z, 0.1))
    report = db.bias(QUERY, covariates="z", method="matching")
    averages = report.averages.df()
    assert "z" in report.binned
    assert report._analysis.binned == ["z"]
    assert averages.naive.diff()[1] > 0.15
    assert averages.total.diff()[1] == approx(0, abs=0.01)
    np.testing.assert_allclose(connection.sql(report.sql).df()["avg(y)"], averages.total)


def test_a_number_that_can_be_matched_exactly_is(db, store, rng):
    z = rng.integers(40, size=8_000)
    frame = store(
        arm=np.where(rng.random(8_000) < 0.2 + z / 70, "a", "b"), z=z, m=0, y=rng.normal(z)
    )
    total, _, _ = standardised(frame, ["a", "b"], "a", False, 5)
    report = db.bias(QUERY, covariates="z", mediators=[])
    np.testing.assert_allclose(report.averages.df().total, total)


def test_explanations_follow_bordas_rule(db, trial):
    def kappa(column):
        joint = pd.crosstab(trial[column], trial.site, normalize=True)
        return joint * np.log(joint / np.outer(joint.sum(axis=1), joint.sum()))

    report = db.bias("SELECT drug, avg(cured) FROM t GROUP BY 1", covariates="site", mediators=[])
    triples = report.explanations.df()
    sites = triples.value.astype(int)
    by_treatment = pd.Series(
        kappa("drug").stack()[list(zip(triples.treatment, sites, strict=True))]
    )
    by_outcome = pd.Series(
        kappa("cured").stack()[list(zip(triples.outcome == 1, sites, strict=True))]
    )
    borda = sum(
        k.rank(method="min", ascending=False).to_numpy() for k in (by_treatment, by_outcome)
    )
    assert triples["rank"].tolist() == list(range(1, 13))
    assert (np.diff(borda) >= 0).all()


def test_a_context_with_one_treatment_value_is_not_called_balanced(db, store):
    store(arm=["a", "b"] * 60, c=["x", "y"] * 60, z=[0, 1, 2] * 40, y=np.arange(120))
    report = db.bias("SELECT arm, c, avg(y) FROM t GROUP BY ALL", covariates="z", mediators=[])
    assert report.biased is None
    assert report.effects.df().difference.isna().all()
