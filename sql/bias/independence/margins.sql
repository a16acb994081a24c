{% macro margins(cells, test, largest_table, most_cells, salt) %}
-- The margins of one test's informative strata, for drawing tables at random.
-- In: cells (test, stratum, x, y, n). Out: a row a stratum, with its observed sum of n ln n.
-- Past `most_cells`, strata are sampled in proportion to their rows. The choice depends on the
-- margins alone, so the test on the sample is still exact.
WITH tested AS (
    SELECT * FROM {{ cells }} WHERE test = {{ test }}
),
x_margins AS (
    SELECT stratum, list_reverse_sort(list(n)) AS x_totals, sum(n) AS n, sum(terms) AS observed
    FROM (
        SELECT stratum, CAST(sum(n) AS BIGINT) AS n, sum(n * ln(n)) AS terms
        FROM tested
        GROUP BY stratum, x
    )
    GROUP BY stratum
    HAVING count(*) > 1
),
y_margins AS (
    SELECT stratum, list_reverse_sort(list(n)) AS y_totals
    FROM (SELECT stratum, CAST(sum(n) AS BIGINT) AS n FROM tested GROUP BY stratum, y)
    GROUP BY stratum
    HAVING count(*) > 1
)
SELECT x_totals, y_totals, observed, count(*) OVER () AS strata
FROM x_margins
JOIN y_margins USING (stratum)
WHERE len(x_totals) * len(y_totals) <= {{ largest_table }}
QUALIFY sum(len(x_totals) * len(y_totals)) OVER (
    ORDER BY -ln((hash(hash(stratum) // 2 + {{ salt }}) + 1e0) / 2e0 ** 64) / n, stratum
    ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW
) - len(x_totals) * len(y_totals) < {{ most_cells }}
ORDER BY x_totals, y_totals
{% endmacro %}
