import numpy as np
import pandas as pd
from pytest import approx

QUERY = "SELECT drug, avg(cured) FROM t GROUP BY drug"


def test_parents_and_boundaries(db, trial):
    assert set(db.parents("t", "drug")) == {"age", "site"}
    assert set(db.markov_boundary("t", "dose")) == {"drug", "cured", "fit"}
    assert db.markov_boundary("t", "noise") == []
    assert db.parents("t", "dose") == []
    assert "site" not in db.markov_boundary("t", "drug", exclude="site")


def test_counts_give_what_their_rows_give(db, trial):
    counts = trial.drop(columns="days").value_counts().reset_index()
    assert set(db.parents(counts, "drug", weight="count")) == {"age", "site"}


def test_a_value_that_first_appears_late_in_a_table(db, store, rng):
    n = 30_000
    cause = np.concatenate([rng.integers(2, size=n - 2_000), rng.integers(4, size=2_000)])
    store(cause=cause, effect=rng.random(n) < np.array([0.5, 0.5, 0.1, 0.9])[cause])
    assert db.markov_boundary("t", "effect") == ["cause"]


def test_covariates_and_mediators_are_discovered(db, trial):
    report = db.bias(QUERY)
    assert (set(report.covariates), set(report.mediators)) == ({"age", "site"}, {"dose", "fit"})
    assert (report.identified, report.biased) == (True, True)
    effects = report.effects.df().set_index("kind")
    assert effects.low["direct"] < 0 < effects.high["direct"]
    assert abs(effects.difference["total"]) == approx(0.225, abs=0.04)


def test_the_context_is_not_a_covariate(db, trial):
    report = db.bias("SELECT site, drug, avg(cured) FROM t GROUP BY ALL", treatment="drug")
    assert (report.covariates, report.identified) == (["age"], True)
    assert report.balance.df().site.tolist() == [0, 1, 2]


def test_a_randomised_treatment_that_works_through_a_mediator_is_not_called_biased(db, store, rng):
    email = rng.random(20_000) < 0.5
    visit = rng.random(20_000) < 0.2 + 0.5 * email
    store(email=email, visit=visit, purchase=rng.random(20_000) < 0.1 + 0.4 * visit)
    report = db.bias("SELECT email, avg(purchase) FROM t GROUP BY email", reference=False)
    assert (report.biased, report.identified) == (None, False)
    effects = report.effects.df().set_index("kind").difference
    assert (effects["naive"], effects["total"]) == approx((0.2, 0), abs=0.02)
    assert "covariates=['visit']" in str(report)
    assert "covariates=[], mediators=['visit']" in str(report)


def test_a_randomised_treatment_is_balanced_on_the_outcomes_other_causes(db, store, rng):
    drug, fit = rng.integers(2, size=(2, 5_000))
    store(drug=drug, fit=fit, cured=rng.random(5_000) < 0.1 + 0.4 * drug + 0.4 * fit)
    assert db.bias(QUERY).biased is False


def test_logical_dependencies_are_left_out_and_reported(db, store, trial, rng):
    n, new = len(trial), trial.drug == "new"
    store(
        "wide",
        **trial,
        id=np.arange(n),
        reference=[f"r{row}" for row in range(n)],
        code=np.where(new, "N", "O"),
        batch=[f"b{each}" for each in rng.integers(50, size=n) + 50 * new],
        town=trial.site.map({0: "x", 1: "y", 2: "z"}),
        year=2020,
        score=rng.random(n) + trial.cured,
        day=pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(365, size=n), "D"),
    )
    report = db.bias(QUERY.replace(" t ", " wide "), exclude="NOISE", mediators=[])
    assert report.left_out == {
        "noise": "excluded",
        "id": "a key",
        "reference": "a key",
        "code": "one-to-one with drug",
        "batch": "nearly determines drug",
        "town": "one-to-one with site",
        "year": "one value only",
        "score": "determines cured",
    }
    assert report.binned == ["days", "day"]
    assert set(report.covariates) == {"age", "site"}
    assert all(name in str(report) for name in (*report.left_out, *report.binned))


def test_an_outcomes_inputs_are_left_out_through_a_cte(db, trial):
    query = """
        WITH cases AS (SELECT *, dose AND fit = 1 AS ideal FROM t)
        SELECT drug, avg(ideal) FROM cases GROUP BY drug
    """
    assert set(db.bias(query, mediators=[]).left_out) == {"dose", "fit"}


def test_a_treatment_that_a_column_fixes_is_inseparable(db, store, rng):
    ward = rng.integers(4, size=1_000)
    store(ward=ward, drug=ward // 2, cured=rng.random(1_000) < 0.2 * ward)
    assert db.bias(QUERY)._analysis.adjustment.inseparable == ["ward"]


def test_the_same_seed_gives_the_same_report(db, trial):
    query = "SELECT drug, avg(days) FROM (FROM t LIMIT 300) GROUP BY drug"
    first, second = (db.bias(query, covariates=["noise", "fit"], seed=3) for _ in range(2))
    assert str(first) == str(second)
    assert first.balance.df().equals(second.balance.df())
    pd.testing.assert_frame_equal(first.effects.df(), second.effects.df())
