{% macro g_test(cells) %}
-- The G statistic of many tests of X against Y within strata, with what says how far to trust it.
-- In: cells (test, stratum, x, y, n), with n > 0. Out: one row a test.
WITH by_x AS (
    SELECT test, stratum, sum(n) AS n, sum(n * ln(n)) AS cell_terms
    FROM {{ cells }}
    GROUP BY test, stratum, x
),
by_y AS (
    SELECT test, stratum, sum(n) AS n
    FROM {{ cells }}
    GROUP BY test, stratum, y
),
x_margins AS (
    SELECT
        test, stratum, sum(n) AS n, count(*) AS levels,
        sum(cell_terms - n * ln(n)) AS terms, sum(1 / n) AS reciprocals
    FROM by_x
    GROUP BY test, stratum
),
y_margins AS (
    SELECT test, stratum, count(*) AS levels, sum(n * ln(n)) AS terms, sum(1 / n) AS reciprocals
    FROM by_y
    GROUP BY test, stratum
),
strata AS (
    SELECT
        test,
        x.n,
        (x.levels - 1) * (y.levels - 1) AS df,
        2 * (x.terms - y.terms + x.n * ln(x.n)) AS statistic,
        -- Williams's estimate of how far the mean of G lies above its degrees of freedom.
        (x.n * x.reciprocals - 1) * (x.n * y.reciprocals - 1) / (6 * x.n) AS excess
    FROM x_margins AS x
    JOIN y_margins AS y USING (test, stratum)
)
SELECT
    test,
    -- Rounded, so that the order of a parallel sum cannot change a ranking.
    round(greatest(0, sum(CASE WHEN df > 0 THEN statistic ELSE 0 END)), 7) AS statistic,
    CAST(sum(df) AS BIGINT) AS df,
    sum(CASE WHEN df > 0 THEN excess ELSE 0 END) AS excess,
    count(*) AS strata,
    sum(n) AS n,
    sum(CASE WHEN df > 0 THEN n ELSE 0 END) AS informative_n
FROM strata
GROUP BY test
ORDER BY test
{% endmacro %}
