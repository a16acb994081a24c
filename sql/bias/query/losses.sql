{# The rows that the query has and its averages lack. #}
{% from "bias/macros.sql" import context_text %}
{% from "inference/chi_square.sql" import chi_square_tail %}

{% macro counts(rows, outcomes, context, weighting, is_trend) %}
-- In: the user's rows. Out: for each outcome, context and treatment value, its rows and those `lost`: that have no
-- outcome, no exposure, or a survey's weight of 0. A trend's values are its halves. A ratio needs no row with nothing
-- above or below.
{% set count = {"counts": "weight", "ratio": "CAST(weight <> 0 AS INTEGER)"}.get(weighting, 1) %}
{% for outcome in outcomes %}
SELECT
    {{ loop.index }} AS outcome_number, {{ context_text(context) }} AS context,
{% if is_trend %}
    CASE WHEN exposure > middle THEN 'high' WHEN exposure <= middle THEN 'low' END AS value,
{% else %}
    coalesce(CAST(treatment AS VARCHAR), 'NULL') AS value,
{% endif %}
    CAST(sum({{ count }}) AS DOUBLE) AS n,
    CAST(sum(CASE
        WHEN {{ outcome.key }} IS NULL{{ " OR exposure IS NULL" if is_trend }}{{ " OR weight = 0" if weighting }}
        THEN {{ count }} ELSE 0
    END) AS DOUBLE) AS lost
FROM {{ rows }} AS groups{{ ", (SELECT avg(exposure) AS middle FROM %s) AS whole" % rows if is_trend }}
GROUP BY 1, 2, 3
{{ "UNION ALL" if not loop.last }}
{% endfor %}
{% endmacro %}

{% macro totals(counts, is_trend, most) %}
SELECT outcome_number, {{ "''" if is_trend else "value" }} AS value, sum(n) AS n, sum(lost) AS lost
FROM {{ counts }}
GROUP BY 1, 2
HAVING sum(n) > 0
ORDER BY outcome_number, sum(lost) / sum(n) DESC, value
LIMIT {{ most }}
{% endmacro %}

{% macro unequal(counts, negligible, alpha) %}
-- The values of the one outcome and context in which their shares lost differ most surely, if any do: by Pearson's
-- test, corrected for all those with a loss. All the contexts together are one more, with a NULL context.
WITH cells AS (
    SELECT outcome_number, context, value, n, lost FROM {{ counts }}
    UNION ALL
    SELECT outcome_number, NULL, value, sum(n), sum(lost)
    FROM {{ counts }}
    WHERE len(context) > 0
    GROUP BY outcome_number, value
),
shares AS (
    SELECT *, dense_rank() OVER (ORDER BY outcome_number, context NULLS FIRST) AS test,
        sum(lost) OVER each_test / sum(n) OVER each_test AS usual
    FROM cells
    WHERE n > 0 AND value IS NOT NULL
    WINDOW each_test AS (PARTITION BY outcome_number, context)
),
tests AS (
    SELECT test, max(lost / n) - min(lost / n) AS gap, count(*) - 1 AS df, count(*) OVER () AS tests,
        sum((lost - n * usual) ** 2 / (n * usual * (1 - usual))) AS statistic, min(n * usual) AS least_expected
    FROM shares
    WHERE usual > 0 AND usual < 1
    GROUP BY test
    HAVING count(*) > 1
),
surest AS (
    SELECT test
    FROM (SELECT *, {{ chi_square_tail("statistic", "df") }} AS p FROM tests) AS tested
    -- Among many small contexts, the χ² tail would be passed by chance.
    WHERE gap > {{ negligible | literal }} AND p * tests <= {{ alpha | literal }} AND (least_expected >= 1 OR test = 1)
    ORDER BY p, statistic DESC, test
    LIMIT 1
)
SELECT outcome_number, context, value, n, lost FROM shares JOIN surest USING (test) ORDER BY lost / n DESC, value
{% endmacro %}
