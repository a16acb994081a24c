import itertools
import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.contingency_tables import Table2x2

from corrsql import InputError
from corrsql.measures import MEASURES, Scoring
from corrsql.measures.registry import formula_sql

WORKED = {
    "support": (0.05, 0.02),
    "any_confidence": (0.555556, 0.0666667),
    "all_confidence": (0.3125, 0.05),
    "bond": (0.25, 0.0294118),
    "simplified_chi_square": (8.80111, -8.33333),
    "probability_ratio": (1.24479, -1.79176),
    "leverage": (0.0356, -0.1),
    "likelihood_ratio": (2.72906, -6.96429),
    "bcpnn": (1.04206, -1.60944),
    "scwcc": (6.53278, -8),
    "is_measure": (0.416667, 0.057735),
    "two_way_support": (0.0622397, -0.0358352),
    "scws": (0.440056, -0.166667),
    "phi": (0.339319, -0.445435),
    "relative_risk": (4.59596, 0.107143),
    "odds_ratio": (9.09091, 0.0601504),
    "conviction": (1.89, 0.736842),
    "added_value": (0.395556, -0.25),
}
SMALL_TABLES = list(itertools.product(range(6), repeat=4))


def random_tables(number, most, least=1):
    random = np.random.default_rng(7)
    return np.exp(random.uniform(0, math.log(most), (number, 4))).astype(int) - 1 + least


def test_worked_examples(score):
    scored = score([(5, 4, 11, 80), (2, 38, 28, 32)])
    for name, values in WORKED.items():
        assert list(scored[name]) == pytest.approx(values, rel=1e-5), name
    extras = scored.loc[0, ["kulczynski", "zhang", "certainty", "ic", "ic025"]]
    assert list(extras) == pytest.approx([0.434028, 0.782418, 0.470899, 1.50337, -0.0588], abs=1e-5)


def test_a_signal_table(score):
    row = score([(4, 6, 9, 81)]).iloc[0]
    names = ["relative_risk", "odds_ratio", "odds_ratio_low", "odds_ratio_high", "chi_square"]
    assert list(row[names]) == pytest.approx([4, 6, 1.421, 25.34, 7.162], rel=1e-3)


def test_statistics_equal_scipy_and_statsmodels(score):
    tables = random_tables(60, 10**5)
    for cells, row in zip(tables, score(tables).itertuples(), strict=True):
        table = cells.reshape(2, 2)
        pearson = stats.chi2_contingency(table, correction=False).statistic
        dunning = stats.chi2_contingency(table, correction=False, lambda_=0).statistic
        assert (row.chi_square, row.g_test) == pytest.approx((pearson, dunning), abs=1e-8)
        yates = stats.chi2_contingency(table).statistic
        assert row.chi_square_yates == pytest.approx(yates, abs=1e-8)
        theirs = Table2x2(table)
        odds, risk = theirs.oddsratio_confint(), theirs.riskratio_confint()
        assert (row.odds_ratio_low, row.odds_ratio_high) == pytest.approx(odds)
        assert (row.relative_risk_low, row.relative_risk_high) == pytest.approx(risk)


def test_a_zero_cell_leaves_a_limit_on_the_other_side(score):
    tables = np.array([(4, 0, 3, 90), (4, 2, 0, 14), (0, 5, 7, 30), (3, 5, 7, 0)])
    for cells, row in zip(tables, score(tables).to_dict("records"), strict=True):
        halves = Table2x2(cells.reshape(2, 2) + 0.5)
        for name, (low, high) in (
            ("odds_ratio", halves.oddsratio_confint()),
            ("relative_risk", halves.riskratio_confint()),
        ):
            limits = row[f"{name}_low"], row[f"{name}_high"]
            assert limits[0] <= row[name] <= limits[1]
            if row[name] in (0, math.inf):
                assert limits == pytest.approx((low, math.inf) if row[name] else (0, high))


@pytest.mark.parametrize("negative", [False, True])
def test_fisher_equals_scipy(score, negative):
    near_chance = [(k, 20_000 - k, 30_000 - k, 50_000 + k) for k in range(5700, 6300, 25)]
    rare = [(k, 2000 - k, 3000 - k, 995_000 + k) for k in range(30)]
    tables = np.vstack([SMALL_TABLES[1:], random_tables(300, 10**4, least=0), near_chance, rare])
    scored = score(tables, "fisher_p", negative=negative)
    law = stats.hypergeom(scored.n, scored.lhs_count, scored.rhs_count)
    expected = law.cdf(scored["count"]) if negative else law.sf(scored["count"] - 1)
    np.testing.assert_allclose(scored.fisher_p, expected, rtol=1e-8, atol=1e-300)


def test_fisher_does_not_underflow(score):
    scored = score([(1000, 0, 0, 1000), (5, 0, 0, 5)])
    assert scored.log_fisher_p[0] == pytest.approx(-1382.27, abs=0.005)
    assert scored.fisher_p[1] == pytest.approx(1 / 252)


def test_edges(score):
    undefined, zero_cell, never = (
        row for _, row in score([(2, 0, 2, 0), (4, 2, 0, 14), (0, 5, 5, 0)]).iterrows()
    )
    assert undefined.lift == 1
    assert undefined[["conviction", "phi", "odds_ratio"]].isna().all()
    assert zero_cell.odds_ratio == zero_cell.relative_risk == math.inf
    assert (never.phi, never.two_way_support, never.probability_ratio) == (-1, 0, -math.inf)


@pytest.mark.parametrize("cc", [None, 0])
def test_mirror_images_tie_exactly_and_nothing_is_nan(score, cc):
    tables = np.vstack([SMALL_TABLES, random_tables(500, 10**9, least=0)])
    symmetric = [name for name, measure in MEASURES.items() if measure.symmetric]
    one_way, other_way = score(tables, cc=cc), score(tables[:, [0, 2, 1, 3]], cc=cc)
    pd.testing.assert_frame_equal(one_way[symmetric], other_way[symmetric], check_exact=True)
    for name in MEASURES.keys() - symmetric:
        assert not one_way[name].equals(other_way[name]), name


def test_cc(score):
    row = score([(5, 4, 11, 80)], cc=0.02).iloc[0]
    assert row.bcpnn == pytest.approx(math.log(0.07 / 0.0344))
    assert row.scwcc == pytest.approx(100 * 0.0356**2 / 0.0344)


def test_every_formula_is_the_body_of_a_macro(connection, score):
    expected = score([(5, 4, 11, 80)]).iloc[0]
    connection.execute("CREATE TABLE t AS SELECT 5 AS n, 9 AS a, 16 AS count, 100 AS x")
    for name, measure in MEASURES.items():
        connection.execute(
            f"CREATE MACRO m_{name}(count, lhs_count, rhs_count, n) AS {formula_sql(measure.name)}"
        )
        called = f"SELECT m_{name}(max(n), max(a), max(count), max(x)), m_{name}(NULL, 9, 16, 100)"
        assert connection.sql(f"{called} FROM t").fetchall() == [(expected[name], None)], name


def test_a_long_itemset_keeps_its_log_measures(engine):
    frame = pd.DataFrame({"count": [1], "n": 10**6, "length": 100, "log_ep": 100 * math.log(1e-6)})
    scoring = Scoring.for_itemsets(["probability_ratio", "likelihood_ratio", "lift"])
    with engine.run() as run:
        row = run.row("engine/rows", table=scoring.score(run, run.load(frame)))
    assert row.probability_ratio == pytest.approx(99 * math.log(1e6))
    assert row.likelihood_ratio == pytest.approx(99 * math.log(1e6) - 1)
    assert row.lift == math.inf


def test_own_measures(score):
    scored = score(
        [(5, 4, 11, 80), (0, 0, 1, 1)],
        [{'my "share"': "count / lhs_count -- of the left"}, "surplus=count - expected"],
    )
    assert scored['my "share"'][0] == 5 / 9
    assert pd.isna(scored['my "share"'][1])
    assert scored.surplus[0] == pytest.approx(3.56)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"measures": "levarage"}, "Did you mean 'leverage'"),
        ({"measures": {"LIFT": "count"}}, "cannot be called"),
        ({"measures": {"a": "count", "A": "n"}}, "cannot be called"),
        ({"measures": {"mine": 3}}, "a name and a SQL expression"),
        ({"measures": {"mine": "price / n"}}, "price"),
        ({"measures": {"mine": "'high'"}}, "SQL expression over count"),
        ({"sort": ["lift", "phi"]}, "one measure"),
        ({"sort": "all"}, "no measure 'all'"),
        ({"cc": -1}, "cc must be"),
        ({"alpha": 5}, "pass 0.05"),
        ({"correction": "sidak"}, "bonferroni"),
    ],
)
def test_bad_arguments(db, options, message):
    with pytest.raises(InputError, match=message):
        db.baskets([["a", "b"]] * 3).rules(**options)


def test_a_measure_of_two_sides_is_refused_for_longer_itemsets(db):
    baskets = db.baskets([["a", "b"]])
    with pytest.raises(InputError, match="phi takes only a pair"):
        baskets.itemsets(measures="phi", max_len=3)
    with pytest.raises(InputError, match="conviction takes only a pair or a rule"):
        baskets.itemsets(measures="conviction", max_len=2)
    assert "phi" not in Scoring.for_itemsets("all").columns
