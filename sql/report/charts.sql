{# The rows that a chart can show legibly. #}

{# A SELECT -> its rows with the `wanted` values. A list is wanted of a side: just those items. #}
{% macro matching(rows, columns, wanted) %}
SELECT *
FROM ({{ rows }})
WHERE TRUE
{% for name, value in wanted.items() %}
{% set column = name | identifier %}
{% if value is sequence and value is not string %}
    AND list_sort(CAST({{ column if columns[name].endswith("]") else "[" ~ column ~ "]" }} AS VARCHAR[]))
        = list_sort({{ value | map("string") | list | literal }})
{% else %}
    AND {{ column }} IS NOT DISTINCT FROM cast_to_type({{ value | literal }}, {{ column }})
{% endif %}
{% endfor %}
{% endmacro %}

{# Rules -> whether their supports suit a logarithmic axis. #}
{% macro support_range(table) %}
SELECT min(support) > 0 AND max(support) > 5 * min(support) AS wide
FROM {{ table }}
{% endmacro %}

{# Rules, best first -> the best on each spot of a grid of support and confidence, and a few more
   with the gravest of `verdicts`. #}
{% macro one_for_each_spot(rows, logarithmic, verdicts, across, up, gravest) %}
WITH placed AS (
    SELECT
        *,
        row_number() OVER () AS corrsql_position,
        {{ "ln(support)" if logarithmic else "support" }} AS corrsql_x
    FROM ({{ rows }})
),
extent AS (
    SELECT min(corrsql_x) AS corrsql_left, max(corrsql_x) AS corrsql_right, max(confidence) AS corrsql_top
    FROM placed
),
chosen AS (
    SELECT min(corrsql_position)
    FROM placed, extent
    GROUP BY
        round({{ across }} * (corrsql_x - corrsql_left) / (corrsql_right - corrsql_left)),
        round({{ up }} * confidence / corrsql_top)
{% if verdicts %}
    UNION
    (
        SELECT corrsql_position
        FROM placed
        WHERE verdict IN {{ verdicts | literal }}
        ORDER BY list_position({{ verdicts | literal }}, verdict), corrsql_position
        LIMIT {{ gravest }}
    )
{% endif %}
)
SELECT * EXCLUDE (corrsql_position, corrsql_x)
FROM placed
WHERE corrsql_position IN (FROM chosen)
ORDER BY corrsql_position
{% endmacro %}

{# One rule's strata -> the largest of those that have a lift, in the order of their values. #}
{% macro largest_strata(table, columns, limit) %}
{% set stratum = columns | map("identifier") | join(", ") %}
SELECT *
FROM (
    FROM {{ table }}
    WHERE lhs_count > 0 AND rhs_count > 0
    ORDER BY n DESC, {{ stratum }}

    LIMIT {{ limit }}
)
ORDER BY {{ stratum }}
{% endmacro %}

{# A trend -> the periods of the rules with the lowest trend_p. #}
{% macro moving(rows, limit) %}
SELECT * EXCLUDE (corrsql_position, corrsql_first)
FROM (
    SELECT *, min(corrsql_position) OVER (PARTITION BY lhs, rhs) AS corrsql_first
    FROM (SELECT *, row_number() OVER () AS corrsql_position FROM ({{ rows }}))
)
QUALIFY dense_rank() OVER (ORDER BY trend_p, corrsql_first) <= {{ limit }}
ORDER BY trend_p, corrsql_first, period
{% endmacro %}
