"""What the registry claims of each measure, and what it denies, checked against the SQL."""

import itertools

import numpy as np
import pandas as pd
import pytest

import corrsql
from corrsql.measures import MEASURES, Scoring

TABLES = np.exp(np.random.default_rng(3).uniform(1, 7, (3000, 4))).astype(int)
TABLES = np.vstack([TABLES, list(itertools.product([1, 2, 500], repeat=4))])
GENERAL = [name for name, measure in MEASURES.items() if measure.takes == "itemset"]
# Undefined where a cell is 0, so nothing is claimed of their slopes.
WALD = {name for name in MEASURES if name.endswith(("_low", "_high"))}
SUPPORTS = (0.3, 0.1, 0.01, 1e-4, 1e-6, 1e-8)


def claimed(name, among=MEASURES):
    return {measure for measure in among if name in MEASURES[measure].properties.split()}


def always(frame):
    return {name for name in MEASURES if name in frame and frame[name].all()}


def same(before, after):
    return always((before - after).abs() <= 1e-9 * before.abs() + 1e-12)


def at_independence(score):
    shapes = [(1, 1, 1, 1), (2, 30, 5, 7), (9, 4, 1, 300)]
    return score([(a * c, a * d, b * c, b * d) for a, b, c, d in shapes])


def test_p1(score):
    assert always(at_independence(score).nunique().to_frame().T == 1) == claimed("P1")


def test_p2(score):
    assert always(score(np.add(TABLES, [1, -1, -1, 1])) > score(TABLES)) - WALD == claimed("P2")


def test_p3(score):
    before = score(TABLES)
    falls = (score(np.add(TABLES, [0, 1, 0, -1])) < before) & (
        score(np.add(TABLES, [0, 0, 1, -1])) < before
    )
    assert always(falls) - WALD == claimed("P3")


@pytest.fixture(scope="module")
def bounds():
    """The bounds as the support falls, for the longest itemset that each measure takes."""
    return [
        corrsql.describe_measures(support=support, length=3)
        .set_index("measure")
        .combine_first(corrsql.describe_measures(support=support).set_index("measure"))
        .dropna(subset="upper_bound")
        for support in SUPPORTS
    ]


def test_p4(bounds):
    upper = pd.DataFrame([frame.upper_bound for frame in bounds])
    grows = np.isinf(upper.iloc[-1]) | (upper.iloc[-1] > upper.iloc[-2] + 0.1)
    # SCWS is constant at three items, and grows without limit from four.
    longer = [
        corrsql.describe_measures("scws", support=s, length=4).upper_bound[0] for s in SUPPORTS
    ]
    assert longer[-1] > 10 * longer[-2]
    assert set(upper.columns[~grows]) - {"scws"} == claimed("P4", upper.columns)


def test_p5(engine, score):
    def scored(tables, share):
        """Each pair, with a third item that is in this share of the baskets, whatever they hold."""
        f11, f10, f01, f00 = tables.T * 4
        n = f11 + f10 + f01 + f00
        counts = np.array([f11 + f10, f11 + f01, n * share])
        frame = pd.DataFrame({"count": f11 * share, "n": n, "length": 3})
        frame["log_ep"] = np.log(counts / n).sum(axis=0)
        frame["least_count"], frame["greatest_count"] = counts.min(axis=0), counts.max(axis=0)
        frame["any_count"] = n - f00 * (1 - share)
        with engine.run() as run:
            table = Scoring.for_itemsets("all").score(run, run.load(frame))
            return run.df("engine/rows", table=table)[GENERAL]

    tables = TABLES[TABLES[:, 0] * TABLES[:, 3] != TABLES[:, 1] * TABLES[:, 2]]
    neutral = at_independence(score)[GENERAL].iloc[0]
    before, after = (scored(tables, share) - neutral for share in (1, 0.25))
    assert always(after.abs() < before.abs() * (1 - 1e-9)) & claimed("P1") == claimed("P5")


def test_p6(bounds):
    lower = pd.DataFrame([frame.lower_bound for frame in bounds])
    falls = always(lower.diff().iloc[1:] <= 0)
    assert falls - {"chi_square"} == claimed("P6", lower.columns)


def test_p7(score):
    tables = TABLES[TABLES[:, 0] * TABLES[:, 3] != TABLES[:, 1] * TABLES[:, 2]]
    neutral = at_independence(score).iloc[0]
    before, after = score(tables) - neutral, score(tables * 3) - neutral
    assert always(after.abs() > before.abs() * (1 + 1e-9)) & claimed("P1") == claimed("P7")


@pytest.mark.parametrize(
    ("name", "changed"),
    [
        ("AP1", TABLES[:, ::-1]),
        ("AP2", np.add(TABLES, [0, 0, 0, 50])),
        ("AP3", TABLES * [6, 10, 21, 35]),
    ],
)
def test_invariances(score, name, changed):
    assert same(score(TABLES), score(changed)) == claimed(name)


@pytest.mark.parametrize("direction", ["positive", "negative"])
def test_what_the_searches_rely_on(engine, direction):
    """A count further from what is expected, by either of its causes, never ranks worse."""
    negative = direction == "negative"
    cells = np.array(list(itertools.product([0, 1, 2, 3, 9, 40], repeat=4)))
    steps = np.array([[1, -1, -1, 1], [0, -1, 0, 1], [0, 0, -1, 1]]) * (-1 if negative else 1)
    before = np.repeat(np.vstack([cells, TABLES[:500]]), 3, axis=0)
    after = before + np.tile(steps, (len(before) // 3, 1))
    excess = before[:, 0] * before[:, 3] - before[:, 1] * before[:, 2]
    kept = (after >= 0).all(axis=1) & (excess < 0 if negative else excess > 0)
    f11, f10, f01, f00 = np.vstack([before[kept], after[kept]]).T
    frame = pd.DataFrame({"count": f11, "lhs_count": f11 + f10, "rhs_count": f11 + f01})
    with engine.run() as run:
        counts = run.load(frame.assign(n=f11 + f10 + f01 + f00))
        for name, measure in MEASURES.items():
            if direction in measure.prunes:
                scoring = Scoring.for_rules(sort=name, negative=negative)
                merit = scoring.merit(name, scoring.expression(name))
                weaker, stronger = np.split(
                    engine.df(f"SELECT {merit} FROM {counts}").to_numpy(), 2
                )
                assert (stronger >= weaker - 1e-9).all(), name


def test_coincidences(score):
    """Two items seen once, together, against a strong pair seen 400 times."""
    scored = score([(1, 0, 0, 9999), (400, 30, 30, 9540)])
    once, often = scored.iloc[0], scored.iloc[1]
    better = {
        name
        for name, measure in MEASURES.items()
        if (once[name] <= often[name] if measure.better == "lower" else once[name] >= often[name])
    }
    assert better == {name for name, measure in MEASURES.items() if measure.favours_coincidences}


def test_bounds_of_pairs_are_tight(score):
    n, count = 400, 36
    rest = n - count
    tables = [(count, b, c, rest - b - c) for b in range(rest + 1) for c in range(rest + 1 - b)]
    bounds = corrsql.describe_measures(support=count / n, n=n).dropna(subset="lower_bound")
    scored = score(tables, list(bounds.measure))
    for row in bounds.itertuples():
        least, most = scored[row.measure].min(), scored[row.measure].max()
        assert least >= row.lower_bound - 1e-9, row.measure
        assert least == pytest.approx(row.lower_bound, rel=0.04, abs=1e-9), row.measure
        assert most == pytest.approx(row.upper_bound), row.measure


def test_bounds_of_triples_are_tight(engine):
    n, count = 12, 3
    # Every way of dealing the other baskets among the seven other subsets of three items.
    subsets = np.array(list(itertools.product([0, 1], repeat=3))[:-1])
    deals = subsets[list(itertools.combinations_with_replacement(range(7), n - count))]
    counts = deals.sum(axis=1) + count
    frame = pd.DataFrame({"log_ep": np.log(counts / n).sum(axis=1), "count": count, "n": n})
    frame["least_count"], frame["greatest_count"] = counts.min(axis=1), counts.max(axis=1)
    frame["any_count"] = deals.any(axis=2).sum(axis=1) + count
    with engine.run() as run:
        table = Scoring.for_itemsets("all").score(run, run.load(frame.assign(length=3)))
        scored = run.df("engine/rows", table=table)
    bounds = corrsql.describe_measures(support=count / n, length=3, n=n).set_index("measure")
    assert set(bounds.lower_bound.dropna().index) == set(GENERAL)
    np.testing.assert_allclose(scored[GENERAL].min(), bounds.lower_bound[GENERAL])
    np.testing.assert_allclose(scored[GENERAL].max(), bounds.upper_bound[GENERAL])


def test_advice():
    assert list(corrsql.describe_measures(goal="rare").measure) == ["bcpnn"]
    for row in corrsql.describe_measures().dropna(subset="goal").itertuples():
        assert {"P1", "P3", "P4", "P5"} <= set(row.properties.split())
    with pytest.raises(corrsql.InputError, match="support above 0"):
        corrsql.describe_measures(support=0)
