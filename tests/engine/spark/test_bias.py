"""Each way of adjusting gives on Spark what it gives on DuckDB, and so does its rewritten query."""

import numpy as np
import pandas as pd
import pyarrow
import pytest

from benchmarks.bias_designs import GROUPS, TREND, dose, households, persons, three_arms
from benchmarks.paradoxes import table

pytestmark = pytest.mark.xdist_group("spark")

BY_KIND = "SELECT t, kind, avg(y) FROM d WHERE kind < 'c' GROUP BY t, kind ORDER BY kind, t"


@pytest.mark.parametrize(
    ("make", "query", "arguments"),
    [
        (three_arms, BY_KIND, {"covariates": "x", "population": "treated"}),
        (households(8, with_price=True), GROUPS, {"covariates": ["household_id", "price"]}),
        (persons(0), GROUPS, {"covariates": "region"}),
        (dose, TREND, {"covariates": ["z", "kind"]}),
    ],
    ids=["contexts", "code", "clusters", "trend"],
)
def test_same_report(spark, on_spark, db, connection, make, query, arguments):
    frame = make(np.random.default_rng(0), 1_500).reset_index(drop=True)
    connection.from_df(frame).create("d")
    spark.createDataFrame(pyarrow.table(frame)).createOrReplaceTempView("d")
    expected, found = (each.bias(query, **arguments) for each in (db, on_spark))
    assert (found.method, found.cluster) == (expected.method, expected.cluster)
    for name in ("effects", "averages", "covariate_balance"):
        tables = (getattr(report, name).df() for report in (found, expected))
        pd.testing.assert_frame_equal(*tables, check_dtype=False, rtol=1e-5, atol=1e-6)
    assert str(found).splitlines()[:3] == str(expected).splitlines()[:3]
    rewritten = [row[-1] for row in spark.sql(found.sql).collect()]
    assert rewritten == pytest.approx(expected.averages.df().total.tolist())


def test_same_scan_and_a_dashboards_query(spark, on_spark, db, connection):
    frame = table("planted", 3, rows=1_500, columns=3)
    frame["dose"] = frame.c0 + np.random.default_rng(0).normal(size=1_500) / 2
    connection.from_df(frame).create("d")
    spark.createDataFrame(pyarrow.table(frame)).createOrReplaceTempView("d")
    expected, found = (each.paradoxes("d").df() for each in (db, on_spark))
    assert {"t", "dose"} <= {*found.treatment, *found.outcome}
    pd.testing.assert_frame_equal(
        found.iloc[:, :-1], expected.iloc[:, :-1], check_dtype=False, rtol=1e-5
    )
    query = (
        "SELECT t, round(sum(y) / count(*), 4) AS y, count(*) FROM d GROUP BY t HAVING count(*) > 9"
    )
    report = on_spark.bias(query, covariates="c0")
    rewritten = [row[1] for row in spark.sql(report.sql).collect()]
    assert rewritten == pytest.approx(report.averages.df().total.tolist(), abs=1e-4)
