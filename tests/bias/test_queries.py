"""The shapes of query that are taken, and the messages for those that are not."""

import duckdb
import pandas as pd
import pytest

import corrsql

QUERY = "SELECT drug, avg(cured) FROM t GROUP BY drug"


@pytest.mark.parametrize(
    "query",
    [
        "SELECT drug, avg(days) FROM t GROUP BY drug ORDER BY drug DESC;",
        "select avg(t.days) as stay, T.Drug as arm from main.t group by 2 order by stay",
        "FROM t SELECT upper(drug) AS arm, mean(days) d WHERE arm <> 'X' GROUP BY arm ORDER BY 1",
        "SELECT drug, site > 0 AS big, avg(days) a, avg(nullif(noise, 0)) b FROM t GROUP BY ALL "
        "ORDER BY big, drug",
        "SELECT site, avg(days) FROM t WHERE noise IN (SELECT noise FROM t WHERE noise > 1) "
        "GROUP BY (site) ORDER BY avg(days) DESC, site -- a comment",
        "SELECT drug, town, avg(days) FROM t JOIN sites USING (site) GROUP BY 1, 2 ORDER BY 1, 2",
        "SELECT s.town, avg(days) FROM t LEFT JOIN sites AS s ON s.site = t.site GROUP BY town "
        "ORDER BY 1 NULLS FIRST",
        "SELECT drug, avg(days) FROM t SEMI JOIN sites USING (site) GROUP BY drug ORDER BY 1",
        "SELECT town, avg(days) FROM (t JOIN sites USING (site)) GROUP BY 1 ORDER BY 1",
        "SELECT town, avg(days) FROM t, sites WHERE t.site = sites.site GROUP BY 1 ORDER BY 1",
        "WITH cells AS (FROM t) SELECT drug, avg(days) FROM (FROM cells) GROUP BY 1 ORDER BY 1",
        "SELECT CASE WHEN site = 0 THEN 'a\nb' ELSE 'it''s' END AS s, avg(days) FROM t "
        "GROUP BY s ORDER BY s",
    ],
)
def test_with_nothing_to_adjust_the_rewritten_query_gives_the_same_rows(
    db, connection, trial, query
):
    connection.execute("CREATE TABLE sites AS FROM (VALUES (0, 'x'), (1, 'y')) AS v(site, town)")
    report = db.bias(query, covariates=[], mediators=[])
    expected, found = connection.sql(query).df(), connection.sql(report.sql).df()
    pd.testing.assert_frame_equal(found, expected)


@pytest.mark.parametrize(
    "query",
    [
        "",
        "not sql at all (",
        "SELECT 'open",
        "SELECT avg(days) FROM t",
        "SELECT drug FROM t GROUP BY drug",
        "SELECT drug, sum(days) FROM t GROUP BY drug",
        "SELECT drug, count(*), median(days) FROM t GROUP BY ALL",
        "SELECT drug, avg(DISTINCT days) FROM t GROUP BY drug",
        "SELECT drug, site, avg(days) FROM t GROUP BY drug",
        "SELECT drug, avg(days) FROM t GROUP BY 3",
        "SELECT drug, avg(days) FROM t GROUP BY ROLLUP (drug)",
        f"{QUERY} UNION {QUERY}",
        f"{QUERY}; DROP TABLE t",
        "DELETE FROM t",
        f"WITH gone AS (DELETE FROM t RETURNING *) {QUERY}",
    ],
)
def test_other_shapes_are_refused_with_what_is_supported(db, connection, trial, query):
    with pytest.raises(corrsql.InputError, match="bias takes one query of the form"):
        db.bias(query)
    assert len(connection.table("t")) == len(trial)


@pytest.mark.parametrize(
    ("query", "arguments", "message"),
    [
        (QUERY.replace(" t ", " u "), {}, "no table or file 'u'"),
        (QUERY.replace("cured", "healed"), {}, "healed"),
        (QUERY.replace("cured", "upper(drug)"), {}, "must be a number"),
        (QUERY.replace("cured", "days / 0"), {}, "NaN or infinite"),
        (QUERY.replace("cured", "drug::INT"), {}, "Cannot read the rows"),
        (QUERY.replace(" t ", " t WHERE age > 5 "), {}, "no rows"),
        (QUERY.replace(" t ", " t WHERE drug = 'new' "), {}, "one value"),
        (QUERY, {"covariates": ["agee"]}, "Did you mean 'age'"),
        (QUERY, {"covariates": ["cured"]}, "it is an outcome"),
        (QUERY, {"covariates": ["drug"]}, "it is the treatment"),
        (QUERY, {"covariates": ["age"], "mediators": ["age"]}, "given as a covariate"),
        (QUERY, {"treatment": "age"}, "no grouping column"),
        (QUERY, {"reference": "newest"}, "'new', 'old'"),
        (QUERY, {"weight": "days"}, "whole numbers"),
        (QUERY, {"weight": "drug"}, "column of counts"),
        (QUERY, {"min_block": 0}, "min_block"),
        (QUERY, {"alpha": 0}, "alpha"),
    ],
)
def test_mistakes_are_named(db, trial, query, arguments, message):
    with pytest.raises(corrsql.InputError, match=message):
        db.bias(query, **arguments)


@pytest.mark.parametrize("grouping", ["days", "drug, days"])
def test_too_many_groups_are_refused(db, trial, grouping):
    with pytest.raises(corrsql.LimitError, match="bias takes up to"):
        db.bias(f"SELECT {grouping}, avg(cured) FROM t GROUP BY ALL")


def test_a_column_that_two_tables_have_is_named_with_its_table(db, connection, trial):
    connection.execute("CREATE TABLE sites AS SELECT range AS site, range % 2 AS age FROM range(3)")
    query = "SELECT drug, avg(cured) FROM t JOIN sites s ON s.site = t.site GROUP BY drug"
    assert set(db.bias(query, mediators=[]).covariates) == {"t.age", "t.site"}
    assert db.bias(query, covariates="S.age", mediators=[]).covariates == ["s.age"]


def test_columns_may_be_named_like_ours(db, connection, trial):
    connection.execute("""
        CREATE VIEW "odd one" AS
        SELECT drug AS kind, age AS weight, site AS "a""b {{ c }}", cured AS treatment, fit AS p
        FROM t
    """)
    report = db.bias('SELECT kind, p, avg(treatment) AS n FROM "odd one" GROUP BY ALL')
    assert set(report.covariates) == {"weight", 'a"b {{ c }}'}
    assert list(report.averages.df())[:3] == ["p", "kind", "outcome"]
    assert list(report.effects.df())[:4] == ["p_group", "kind_group", "outcome", "kind"]
    assert connection.sql(report.sql).columns == ["kind", "p", "n"]


def test_columns_of_any_type_can_be_searched_and_adjusted_for(db, connection, trial):
    types = {
        "stamp": "TIMESTAMPTZ '2020-01-01' + to_hours(noise)",
        "span": "to_minutes(CAST(days * 100 AS INT))",
        "single": "CAST([0.1, 0.7, 'nan'::DOUBLE, 'inf'::DOUBLE][noise + 1] AS FLOAT)",
        "money": "CAST(days AS DECIMAL(9, 2))",
        "tags": "[noise, age]",
        "pair": "{'a': site}",
        "mood": "CAST(drug AS ENUM('old', 'new'))",
        "nul": "chr(noise::INT)",
        "nothing": "NULL",
    }
    columns = ", ".join(f"{sql} AS {name}" for name, sql in types.items())
    connection.execute(f"CREATE TABLE u AS SELECT dose, cured, {columns} FROM t")
    report = db.bias("SELECT dose, avg(cured) FROM u GROUP BY 1", covariates=list(types))
    assert set(report.responsibility.df().covariate) == set(types)
    assert len(connection.sql(report.sql).fetchall()) == 2


def test_a_file_goes_through_the_projects_reader(db, trial, tmp_path):
    file = tmp_path / "trial.csv"
    trial.to_csv(file, sep=";", decimal=",", index=False, encoding="utf-16")
    report = db.bias(f"SELECT drug, avg(trial.days) FROM '{file}' GROUP BY 1", covariates="age")
    expected = trial.groupby("drug").days.mean().tolist()
    assert report.averages.df().naive.tolist() == pytest.approx(expected)


def test_the_rewritten_query_needs_nothing_of_ours(db, trial, tmp_path):
    trial.to_csv(tmp_path / "trial.csv", index=False)
    report = db.bias(QUERY.replace(" t ", f" '{tmp_path}/trial.csv' "), covariates="age")
    with duckdb.connect() as other:
        rows = other.sql(report.sql).fetchall()
    assert [row[1] for row in rows] == pytest.approx(report.averages.df().total.tolist())


def test_nothing_is_left_behind(connection, trial):
    with corrsql.connect(connection) as db:
        report = db.bias(QUERY)
    assert connection.sql("SELECT table_name FROM duckdb_tables()").fetchall() == [("t",)]
    assert report.biased is True
    assert str(report)  # It can still be printed.


def test_an_outcome_that_never_varies_is_warned_of(db, connection):
    connection.execute("CREATE TABLE u AS SELECT range % 2 AS drug, 'Yes' AS cured FROM range(40)")
    query = "SELECT drug, avg(cured = '{}') AS share FROM u GROUP BY drug"
    assert "share is the same in every row" in str(db.bias(query.format("yes")))


@pytest.mark.parametrize(
    ("call", "meant"),
    [
        (lambda db: db.bias(QUERY, covariate=["age"]), "covariates"),
        (lambda db: db.markov_boundary("t", "drug", excluded="age"), "exclude"),
        (lambda db: db.parents("t", "drug", weights="age"), "weight"),
        (lambda db: db.independence("t", "drug", "cured", gven="age"), "given"),
        (lambda db: db.bias(QUERY, covariates=[], mediators=[]).plot(kinds="averages"), "kind"),
    ],
)
def test_a_misspelt_argument_is_refused_with_the_nearest(db, trial, call, meant):
    with pytest.raises(corrsql.InputError, match=f"Did you mean '{meant}'"):
        call(db)


def test_a_password_in_the_query_is_not_shown(db, trial, tmp_path):
    query = QUERY.replace("GROUP", "WHERE drug <> 'postgresql://ann:hunter2@shop/sales' GROUP")
    report = db.bias(query, covariates="age", mediators=[])
    report.export(tmp_path / "page.html")
    shown = report.sql, repr(report.effects.summary), (tmp_path / "page.html").read_text()
    assert not any("hunter2" in text for text in shown)


@pytest.mark.parametrize(
    "setting", ["integer_division = true", "default_order = 'desc'", "default_collation = 'nocase'"]
)
def test_the_query_means_what_it_does_on_its_connection(db, connection, trial, setting):
    connection.execute(f"SET {setting}")
    query = "SELECT dose, avg(site / 2 + (drug = 'NEW')::INT) FROM t GROUP BY 1 ORDER BY 1 ASC"
    expected = [average for _, average in connection.sql(query).fetchall()]
    report = db.bias(query, covariates=[], mediators=[])
    assert report.averages.df().naive.tolist() == pytest.approx(expected)
    assert [row[1] for row in connection.sql(report.sql).fetchall()] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("source", "is_copied"),
    [("t", False), ("read_parquet('{}')", False), ("t WHERE random() < 0.5", True)],
)
def test_rows_are_copied_only_if_they_could_change(db, trial, tmp_path, source, is_copied):
    trial.to_parquet(file := tmp_path / "trial.parquet")
    report = db.bias(QUERY.replace(" t ", f" {source.format(file)} "), covariates="age")
    readings = [each for each in report.effects.output.statements if "as typed" in each]
    assert (len(readings) == 1) is is_copied


def test_a_files_codes_stay_apart_in_a_condition_and_its_amounts_are_averaged(db, tmp_path):
    rows = ["0,007,01", "1,007,02", "0,7,09", "1,7,09", "0,008,00"] * 10
    (file := tmp_path / "d.csv").write_text("\n".join(["t,k,y", *rows]))
    source = f"(SELECT t, k, y FROM '{file}') WHERE nullif(k, '008') = '007'"
    report = db.bias(f"SELECT t, avg(nullif(y, 0)) FROM {source} GROUP BY t", covariates=[])
    assert list(report.averages.df().naive) == [1, 2]
