{# What the columns hold, which decides how each is used. #}

{% macro head(rows, most) %}
SELECT * FROM {{ rows }} LIMIT {{ most }}
{% endmacro %}

{% macro columns(rows, columns, few, most_bins) %}
-- What each column holds, from one GROUP BY apiece.
-- In: rows (the columns, weight). Out: a row a column, with its number of values, the values
-- themselves if they are few (commonest first), and otherwise where bins of equal size would start.
{% for column in columns %}
SELECT
    {{ loop.index0 }} AS position,
    count(*) AS levels,
    coalesce(sum(n) FILTER (value IS NOT NULL), 0) AS filled,
{% if column.is_integer %}
    CAST(max(value) AS DOUBLE) - CAST(min(value) AS DOUBLE) + 1 AS span,
{% else %}
    NULL AS span,
{% endif %}
    CASE WHEN count(*) <= {{ few }} THEN
        min_by(
            {'text': CAST(value AS VARCHAR)}, (-n, CAST(value AS VARCHAR)), {{ few }}
        )
    END AS commonest,
{% if column.is_ordered %}
    list(CAST(value AS VARCHAR) ORDER BY value) FILTER (starts_bin) AS cuts
FROM (
    SELECT *, value IS NOT NULL AND bin > lag(bin) OVER (ORDER BY value NULLS LAST) AS starts_bin
    FROM (
        -- By the middle of its rows, so that a very common value gets a bin to itself.
        SELECT
            *,
            floor(
                least({{ most_bins }}, greatest(3, floor(cbrt(sum(n) OVER ()) / 2)))
                * (sum(n) OVER (ORDER BY value NULLS LAST) - n / 2e0)
                / sum(n) FILTER (value IS NOT NULL) OVER ()
            ) AS bin
        FROM (SELECT {{ column.key }} AS value, sum(weight) AS n FROM {{ rows }} GROUP BY ALL)
    )
)
{% else %}
    NULL AS cuts
FROM (SELECT {{ column.key }} AS value, sum(weight) AS n FROM {{ rows }} GROUP BY ALL)
{% endif %}
{{ "UNION ALL" if not loop.last else "ORDER BY position" }}
{% endfor %}
{% endmacro %}

{% macro thresholds(rows, target, columns) %}
-- Which columns give a target by a threshold, as a delay in minutes gives "late".
-- In: rows, a target with two values, and ordered columns. Out: one truth value a column.
WITH ranges AS (
    SELECT
{% for column in columns %}
        min({{ column.key }}) AS least_{{ column.key }},
        max({{ column.key }}) AS greatest_{{ column.key }},
{% endfor %}
    FROM {{ rows }}
    WHERE {{ target.key }} IS NOT NULL
    GROUP BY {{ target.key }}
)
SELECT
{% for column in columns %}
    coalesce(min(greatest_{{ column.key }}) < max(least_{{ column.key }}), FALSE) AS {{ column.key }},
{% endfor %}
FROM ranges
{% endmacro %}
