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
