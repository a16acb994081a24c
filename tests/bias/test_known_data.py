"""Figures for public data, computed with other tools."""

import pytest
from pytest import approx

import corrsql


def berkeley(data, file="ucb_admissions.csv"):
    source = data / "confounding" / file
    return f"SELECT Gender, avg(Admit = 'Admitted') AS admitted FROM '{source}' GROUP BY Gender"


def lucas(data):
    return f"SELECT Lung_cancer, avg(Car_Accident) FROM '{data}/confounding/lucas0.csv' GROUP BY 1"


def adult(data):
    return f"SELECT sex, avg(income = '>50K') FROM '{data}/confounding/adult.parquet' GROUP BY sex"


def flights(data, where="carrier IN ('9E', 'UA')"):
    source = data / "confounding/flights.parquet"
    return f"SELECT carrier, avg(arr_delay > 15) FROM '{source}' WHERE {where} GROUP BY carrier"


@pytest.mark.parametrize(
    ("query", "covariates", "naive", "total", "share"),
    [
        (berkeley, ["Dept"], [0.303542, 0.445188], [0.429955, 0.387319], 1),
        (adult, ["marital_status"], [0.109251, 0.303767], [0.230149, 0.254356], 1),
        (flights, ["origin"], [0.249162, 0.217923], [0.191060, 0.217363], 1),
        (lucas, ["Smoking", "Genetics"], [0.601436, 0.769924], [0.608366, 0.762099], 0.8935),
    ],
)
def test_adjusted_averages(db, connection, data, query, covariates, naive, total, share):
    report = db.bias(query(data), covariates=covariates, mediators=[])
    averages = report.averages.df()
    assert report.biased is True
    assert averages.naive.tolist() == approx(naive, abs=1e-6)
    assert averages.total.tolist() == approx(total, abs=1e-6)
    assert averages.matched_share.tolist() == approx([share, share])
    assert [row[1] for row in connection.sql(report.sql).fetchall()] == approx(total, abs=1e-6)


@pytest.mark.parametrize(
    ("file", "weight"), [("ucb_admissions.csv", None), ("ucb_admissions_counts.csv", "Freq")]
)
def test_berkeley_as_rows_and_as_counts(db, data, file, weight):
    query = berkeley(data, file)
    direct = db.bias(query, covariates=[], mediators=["Dept"], reference="Male", weight=weight)
    assert direct.averages.df().direct.tolist() == approx([0.516157, 0.445188], abs=1e-6)

    report = db.bias(query, weight=weight)
    assert (report.covariates, report.identified, report.biased) == (["Dept"], False, None)
    assert report.explanations.df().iloc[0].tolist() == ["Dept", "Male", 1, "A", 1]

    test = db.independence(data / "confounding" / file, "Gender", "Admit", ["Dept"], weight=weight)
    assert (test.statistic, test.df, test.method) == (approx(21.7355, abs=1e-4), 6, "chi_square")
    assert test.p == approx(0.001352, abs=1e-6)


def test_responsibility_in_adult(db, data):
    report = db.bias(adult(data), covariates=["marital_status", "education", "race"], mediators=[])
    shares = dict(report.responsibility.df().to_numpy())
    assert shares == approx(
        {"marital_status": 0.9127, "race": 0.0502, "education": 0.037}, abs=1e-4
    )


def test_lucas_gives_its_true_graph(db, data):
    report = db.bias(lucas(data))
    assert set(report.covariates) == {"Smoking", "Genetics"}
    assert set(report.mediators) == {"Fatigue", "Attention_Disorder"}
    assert (report.identified, report.biased) == (True, True)
    direct = report.effects.df().set_index("kind").loc["direct"]
    assert direct.low < 0 < direct.high


def test_each_of_sixteen_carriers_is_matched_with_the_reference(db, data):
    report = db.bias(flights(data, "TRUE"), covariates=["origin"], mediators=[])
    effects = report.effects.df().query("kind == 'total'").set_index("carrier")
    assert report.averages.df().total.isna().all()
    assert effects.difference.notna().sum() == 15
    assert effects.difference["9E"] == approx(0.191060 - 0.217363, abs=2e-6)
    assert report._details.thinnest.least_share == 0


def test_alarm(db, data):
    source = data / "confounding/alarm_50k.parquet"
    assert set(db.parents(source, "CO")) == {"HR", "STROKEVOLUME"}
    assert set(db.markov_boundary(source, "CO")) == {"HR", "STROKEVOLUME", "BP", "TPR"}


def test_nhefs(db, data):
    query = f"SELECT qsmk, avg(wt82_71) FROM '{data}/confounding/nhefs.csv' GROUP BY qsmk"
    covariates = "sex race age education smokeintensity smokeyrs exercise active wt71"
    effects = db.bias(query, covariates=covariates.split()).effects.df()
    assert effects.difference[0] == approx(2.54, abs=0.005)
    assert 3.2 < effects.difference[1] < 3.6
    assert (effects.high[1] - effects.low[1]) / 2 == approx(0.9, abs=0.1)


def test_lalonde(db, data):
    query = f"SELECT treat, avg(re78) FROM '{data}/confounding/lalonde_cps.parquet' GROUP BY 1"
    covariates = ["age", "educ", "black", "hisp", "marr", "nodegree", "re74", "re75"]
    report = db.bias(query, covariates=covariates, population="treated")
    assert report.effects.df().difference[1] == approx(1_794, abs=600)
    with pytest.raises(corrsql.InputError, match="no counterpart"):
        db.bias(query, covariates=covariates, population="all")


def test_the_penguins_trend_reverses_within_species(db, data):
    source = data / "confounding/penguins.csv"
    query = f"SELECT regr_slope(bill_depth_mm, bill_length_mm) FROM '{source}'"
    report = db.bias(query, covariates="species")
    assert report.effects.df().difference[:2].tolist() == approx([-0.085, 0.2], abs=0.001)
    assert report._details.lead.verdict == "reverses"


def test_berkeley_leads_with_what_is_true_on_either_reading(db, data):
    text = str(db.bias(berkeley(data)))
    assert text.startswith(
        "Overall, admitted is 14.2 points lower for Female than for Male, but it is 4.3 points "
        "higher within the same Dept."
    )
    assert text.index("Dept is A or B") < text.index("\nF  ") < text.index("Two readings")
    assert "No direct difference" not in text


def test_small_contexts_of_nhefs_are_not_called_alike(db, data):
    source = data / "confounding/nhefs.csv"
    query = f"SELECT qsmk, education, sex, avg(wt82_71) FROM '{source}' GROUP BY ALL"
    assert db.bias(query, covariates=["age", "wt71", "smokeintensity"]).biased is True


def test_penguins_of_unknown_sex_have_no_standardised_difference(db, data):
    source = data / "confounding/penguins.csv"
    query = f"SELECT sex, regr_slope(bill_depth_mm, bill_length_mm) FROM '{source}' GROUP BY sex"
    balance = db.bias(query, covariates="species").covariate_balance.df()
    assert balance[balance.sex.isna()][["before", "after"]].isna().all(axis=None)
