{# What the columns hold, which decides how each is used. #}
{% from "columns/ranges.sql" import with_starts %}

{% macro head(rows, most) %}
SELECT * FROM {{ rows }} LIMIT {{ most }}
{% endmacro %}

{% macro columns(rows, columns, few, most_bins) %}
-- What each column holds, from one GROUP BY apiece.
-- In: rows (the columns, weight). Out: a row a column, with its number of values, the values
-- themselves if they are few (commonest first), and otherwise where bins of equal size would start.
{% for column in columns %}
{% set is_float = column.type in ("FLOAT", "DOUBLE") %}
{% set tally = "(SELECT %s AS value, sum(weight) AS n FROM %s GROUP BY ALL)" % (column.key, rows) %}
SELECT
    {{ loop.index0 }} AS position,
    count(*) AS levels,
    coalesce(sum(n) FILTER (value IS NOT NULL), 0) AS filled,
    count(*) > count({{ "CASE WHEN isfinite(value) THEN 1 END" if is_float else "value" }}) AS has_nulls,
    sum(n) ** 2 / sum(n * CAST(n AS DOUBLE)) AS effective,
    {{ "coalesce(bool_and(value = floor(value)), FALSE)" if column.is_number and column.is_named_as_id else "FALSE" }}
        AS is_whole,
{% if column.type.startswith("VARCHAR") %}
    avg(length(value)) AS length,
    avg(CAST(regexp_matches(value, '[0-9]') AS INTEGER)) < 0.5 AS is_words,
{% else %}
    NULL AS length,
    FALSE AS is_words,
{% endif %}
{% if column.is_integer %}
    CAST(max(value) AS DOUBLE) - CAST(min(value) AS DOUBLE) + 1 AS span,
    coalesce(bool_and(value BETWEEN 0 AND 2400 AND value % 100 < 60) AND max(value) >= 1000, FALSE) AS reads_as_clock,
{% else %}
    NULL AS span,
    FALSE AS reads_as_clock,
{% endif %}
    CASE WHEN count(*) <= {{ few }} THEN
        min_by(
            {'text': CAST(value AS VARCHAR)}, (-n, CAST(value AS VARCHAR)), {{ few }}
        )
    END AS commonest,
{% if column.is_ordered %}
    list(CAST(value AS VARCHAR) ORDER BY value) FILTER (starts_range{{ " AND isfinite(value)" if is_float }}) AS cuts
{% set bins = "least(%d, greatest(3, floor(cbrt(sum(n) OVER ()) / 2)))" % most_bins %}
FROM ({{ with_starts(tally, bins) }})
{% else %}
    NULL AS cuts
FROM {{ tally }}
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

{% macro repeats(rows, columns, measures) %}
-- How a measure varies within and between the values of each column. Out: a row for each column
-- and measure, with mean squares: `within` the values, by rows and `typical` of a value;
-- `between` them; and between `neighbours`, which for a quantity is little more than within.
{% for column in columns %}
{% set position = loop.index0 %}
{% for measure in measures %}
{{ "UNION ALL" if position or not loop.first }}
SELECT
    {{ position }} AS position,
    {{ loop.index0 }} AS measure,
    count(*) AS levels,
    count(*) FILTER (n > 1) AS repeated,
    sum(n - 1) AS repeats,
    sum(squares) / nullif(sum(n - 1), 0) AS "within",
    avg(squares / nullif(n - 1, 0)) AS typical,
    sum(n * (mean - overall) ** 2) / nullif(count(*) - 1, 0) AS "between",
    avg((mean - last_mean) ** 2 / (1 / n + 1 / last_n)) AS neighbours,
    (sum(squares) + sum(n * (mean - overall) ** 2)) / sum(n) AS variance
FROM (
    SELECT
        *,
        lag(mean) OVER (ORDER BY value) AS last_mean,
        lag(n) OVER (ORDER BY value) AS last_n,
        sum(n * mean) OVER () / sum(n) OVER () AS overall
    FROM (
        SELECT
            {{ column.key }} AS value, count(*) AS n, avg({{ measure }}) AS mean,
            var_pop({{ measure }}) * count(*) AS squares
        FROM {{ rows }}
        WHERE {{ column.key }} IS NOT NULL AND {{ measure }} IS NOT NULL
        GROUP BY 1
    )
)
{% endfor %}
{% endfor %}
ORDER BY position, measure
{% endmacro %}
