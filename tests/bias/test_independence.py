import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import corrsql
from benchmarks.bias_calibration import Design, rejections


def counted(table):
    cells = [(x, y, n) for (x, y), n in np.ndenumerate(table)]
    return pd.DataFrame(cells, columns=["x", "y", "n"])


def test_g_is_the_sum_over_the_strata_with_null_as_a_value(db):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(3, size=(6_000, 4)), columns=["x", "y", "a", "b"])
    tests = [
        stats.chi2_contingency(pd.crosstab(rows.x, rows.y), lambda_="log-likelihood")
        for _, rows in frame.groupby(["a", "b"])
    ]
    found = db.independence(frame.replace(0, np.nan), "x", "y", given=["a", "b"])
    assert found.statistic == approx(sum(test.statistic for test in tests))
    assert (found.df, found.method, found.has_power) == (36, "chi_square", True)
    assert found.p == approx(stats.chi2.sf(found.statistic, 36))


def test_a_small_table_is_permuted_to_its_exact_p(db):
    # With these margins the first cell is hypergeometric, and G is as large at 0, 1, 5 and 6.
    exact = stats.hypergeom(12, 6, 6).pmf([0, 1, 5, 6]).sum()
    found = [
        db.independence(counted([[5, 1], [1, 5]]), "x", "y", weight="n", seed=seed)
        for seed in (0, 0, *range(1, 8))
    ]
    assert found[0] == found[1]
    assert {test.method for test in found} == {"permutation"}
    assert np.mean([test.p for test in found]) == approx(exact, rel=0.15)


@pytest.mark.parametrize("shape", [(3, 4), (19, 30)], ids=["all at once", "one by one"])
def test_permutation_agrees_with_chi_square_on_full_tables(db, shape):
    frame = counted(np.random.default_rng(1).poisson(300, shape))
    frame["y"] = frame.y.astype(str)
    chi_square, permuted = (
        db.independence(frame, "x", "y", weight="n", method=method)
        for method in ("chi_square", "permutation")
    )
    assert permuted.p == approx(chi_square.p, abs=0.12)


def test_very_many_strata_are_sampled(db):
    rng = np.random.default_rng(2)
    x = rng.integers(2, size=240_000)
    frame = pd.DataFrame({"z": np.arange(240_000) // 6, "x": x})
    frame["y"] = np.where(rng.random(240_000) < 0.15, x, rng.integers(2, size=240_000))
    found = db.independence(frame, "x", "y", "z", alpha=0.05)
    assert found.sampled
    assert found.p <= 0.05


def test_strata_of_one_row_have_no_power(db):
    frame = pd.DataFrame({"x": [0, 1] * 50, "y": [0, 1] * 50, "z": map(str, range(100))})
    found = db.independence(frame, "x", "y", "z")
    assert (found.p, found.has_power) == (1, False)


def test_more_given_columns_than_one_key_can_hold(db):
    rng = np.random.default_rng(3)
    given = pd.DataFrame(np.tile(rng.integers(2, size=(8, 80)), (100, 1))).add_prefix("z")
    frame = given.assign(x=rng.integers(2, size=800), y=rng.integers(2, size=800))
    whole = db.independence(frame, "x", "y", list(given))
    assert whole.statistic == approx(
        db.independence(frame.assign(z=np.arange(800) % 8), "x", "y", "z").statistic
    )


def test_a_column_cannot_be_tested_against_itself(db):
    with pytest.raises(corrsql.InputError, match="different"):
        db.independence(counted([[1, 2], [3, 4]]), "x", "X")


def test_the_default_holds_its_level_where_chi_square_does_not(db):
    sparse = Design(strata=200, rows=5)
    assert rejections(db, sparse, 0, 0.05, 100, "chi_square") > 0.9
    assert rejections(db, sparse, 0, 0.05, 100) <= 0.1
    assert rejections(db, sparse, 0.3, 0.05, 20) >= 0.9
