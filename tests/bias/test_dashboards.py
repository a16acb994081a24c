"""Queries as BI tools write them, and the breakdown of a difference into mix and rate."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import corrsql

METABASE = """-- Metabase:: userID: 1 queryType: MBQL
SELECT "source"."plan" AS "plan", "source"."share" AS "share", "source"."count" AS "count"
FROM (
  SELECT "main"."t"."plan" AS "plan",
    CAST(SUM(CASE WHEN "main"."t"."paid" = 1 THEN 1 ELSE 0.0 END) AS DOUBLE)
      / NULLIF(CAST(COUNT(*) AS DOUBLE), 0.0) AS "share",
    COUNT(*) AS "count"
  FROM "main"."t" GROUP BY "main"."t"."plan" ORDER BY "main"."t"."plan" ASC
) AS "source" LIMIT 1048575"""
SUPERSET = """SELECT plan AS plan, SUM(spend) / SUM(visits) AS "per visit", count(*) AS count
FROM (SELECT * FROM t) AS virtual_table WHERE region IN (0, 1, 2) GROUP BY plan
HAVING (count(*) > 50) ORDER BY "per visit" DESC LIMIT 10000"""
DBT = """with t as (select plan, region, spend * 2 as spend from main.t),
by_plan as (
    select plan, case when count(*) = 0 then null else round(sum(spend) / count(*), 2) end as mean
    from t group by 1
),
final as (select * from by_plan)
select * from final order by plan"""
# Each query, and its first figure unrounded, from one plan's rows.
QUERIES = {
    METABASE: lambda rows: rows.paid.mean(),
    SUPERSET: lambda rows: rows.spend.sum() / rows.visits.sum(),
    DBT: lambda rows: 2 * rows.spend.fillna(0).mean(),
    "SELECT plan, round(100 * avg(paid), 1), count(*), sum(spend), median(spend) FROM t "
    "GROUP BY ALL ORDER BY 2 DESC LIMIT 2 OFFSET 1": lambda rows: 100 * rows.paid.mean(),
    "SELECT plan, 100.0 * count(*) FILTER (WHERE paid = 1) / count(*) AS pct FROM t GROUP BY 1 "
    "HAVING pct > 0 ORDER BY -pct": lambda rows: 100 * rows.paid.mean(),
    "SELECT plan, 1 - count_if(paid = 1) / count(*), count(*) / sum(count(*)) OVER () AS part "
    "FROM t GROUP BY plan ORDER BY count(*)": lambda rows: 1 - rows.paid.mean(),
    "SELECT plan, avg(spend) FILTER (WHERE paid = 1), rank() OVER (ORDER BY avg(spend) FILTER "
    "(WHERE paid = 1)) FROM t GROUP BY 1 ORDER BY 1": lambda rows: rows.spend[
        rows.paid == 1
    ].mean(),
    "SELECT upper(plan), concat(round(avg(spend) - avg(paid), 1), '%'), 'all' AS scope FROM t "
    "GROUP BY plan ORDER BY plan": lambda rows: rows.spend.mean(),
    "SELECT plan, avg(spend) * -1::INT, avg(spend) - (SELECT avg(spend) FROM t) AS above, "
    "sum(spend) / CASE WHEN count(*) > 999 THEN count(*) ELSE 999 END AS damped, "
    "CAST(sum(spend) / 999 AS INT) / count(*) FROM t GROUP BY 1 ORDER BY 1": lambda rows: (
        -rows.spend.mean()
    ),
    "WITH sums AS (SELECT plan, sum(paid) AS paying, count(*) AS n FROM t GROUP BY 1) "
    "SELECT *, round(100 * paying / nullif(n, 0), 1) AS pct, paying / n FROM sums "
    "ORDER BY plan": lambda rows: 100 * rows.paid.mean(),
    "SELECT sum(spend) / count(spend) AS mean, avg(paid) FROM t GROUP BY plan "
    "ORDER BY plan": lambda rows: rows.spend.mean(),
}


@pytest.fixture
def accounts(store, rng):
    region = rng.integers(3, size=3_000)
    plan = np.where(rng.random(3_000) < 0.2 + 0.3 * region, "gold", "basic")
    plan[:20] = "trial"
    visits = rng.poisson(2 + region)
    spend = visits * (3 + 2 * region) + rng.exponential(size=3_000)
    return store(
        plan=plan,
        region=region,
        visits=visits,
        spend=np.where(rng.random(3_000) < 0.05, np.nan, spend),
        paid=1 * (rng.random(3_000) < 0.2 + 0.2 * region),
    )


@pytest.mark.parametrize("query", QUERIES, ids=range(len(QUERIES)))
def test_a_dashboards_query_keeps_its_figures_and_its_columns(db, connection, accounts, query):
    original, plain = connection.sql(query).df(), db.bias(query, covariates=[])
    pd.testing.assert_frame_equal(connection.sql(plain.sql).df(), original, check_dtype=False)
    averages = plain.averages.df()
    first = averages[averages.outcome == averages.outcome[0]]
    expected = [QUERIES[query](accounts[accounts.plan == plan]) for plan in first.plan]
    assert first.naive.tolist() == approx(expected)
    assert ("trial" in set(first.plan)) == (query != SUPERSET)
    adjusted = connection.sql(db.bias(query, covariates="region").sql)
    assert adjusted.columns == list(original)


def test_the_adjusted_figure_is_shown_as_the_query_shows_it(db, connection, accounts):
    query = "SELECT plan, round(100 * avg(paid), 1) pct, count(*) n FROM t GROUP BY 1 HAVING n > 50"
    report = db.bias(query, covariates="region")
    found = connection.sql(report.sql).df()
    assert found.pct.tolist() == report.averages.df().total.round(1).tolist()
    assert abs(found.pct.diff()[1]) < 4 < report.averages.df().naive.diff()[1]
    assert found.n.tolist() == accounts.plan.value_counts()[["basic", "gold"]].tolist()
    assert "left as queried in the rewritten query: n." in str(report)


def test_a_ratio_of_sums_has_the_delta_methods_interval(db, accounts):
    def ratio(rows):
        figure = rows.spend.sum() / rows.visits.sum()
        residuals = rows.spend.fillna(0) - figure * rows.visits
        return figure, (residuals**2).sum() / rows.visits.sum() ** 2

    (basic, one), (gold, other) = (ratio(accounts[accounts.plan == p]) for p in ("basic", "gold"))
    naive, total, _ = (
        db.bias(SUPERSET, covariates="region", reference="basic").effects.df().itertuples()
    )
    assert naive.difference == approx(gold - basic)
    assert naive.high - naive.low == approx(3.92 * np.sqrt(one + other), rel=0.01)
    assert total.low < 0 < total.high


@pytest.mark.usefixtures("accounts")
def test_a_median_alone_is_refused_with_a_query_that_works(db):
    with pytest.raises(corrsql.InputError, match="cannot be adjusted") as refusal:
        db.bias("SELECT plan, median(spend) AS usual FROM t GROUP BY plan")
    nearest = str(refusal.value).partition("that can is ")[2].partition(". bias takes")[0]
    assert set(db.bias(nearest, covariates=[]).averages.df().outcome) == {"usual"}


@pytest.mark.parametrize("covariates", [["region"], ["region", "visits", "spend"]])
def test_mix_and_rate_add_up_to_the_difference(db, accounts, covariates):
    report = db.bias(
        "SELECT plan, avg(paid) FROM t GROUP BY 1", covariates=covariates, reference="basic"
    )
    parts, effects = report.breakdown.df(), report.effects.df().query("kind == 'naive'")
    assert list(parts) == ["plan", "outcome", "covariate", "value", "mix", "rate"]
    sums = parts.groupby(["covariate", "plan"])[["mix", "rate"]].sum()
    for name in covariates:
        assert sums.loc[name].sum(axis=1).tolist() == approx(effects.difference.tolist())
    shares = pd.crosstab(accounts.region, accounts.plan, normalize="columns")[["basic", "gold"]]
    rates = accounts.pivot_table("paid", "region", "plan")[["basic", "gold"]]
    assert sums.mix["region", "gold"] == approx((shares.gold - shares.basic) @ rates.mean(axis=1))
    rate = parts.query("plan == 'gold' and covariate == 'region'").sort_values("value").rate
    assert rate.tolist() == approx(((rates.gold - rates.basic) * shares.mean(axis=1)).tolist())
    drawn = report.plot("breakdown").data
    assert drawn.end.iloc[-2] == approx(report._details.lead.naive)
    assert "The mix of" in str(report)


@pytest.mark.usefixtures("accounts")
def test_an_average_that_is_not_its_column_does_not_take_its_name(db):
    report = db.bias("SELECT plan, 1 / avg(paid) AS odds FROM t GROUP BY 1", covariates=[])
    assert set(report.averages.df().outcome) == {"paid"}
