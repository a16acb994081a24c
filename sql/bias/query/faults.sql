{% macro faults(rows, outcomes) %}
-- How many rows have a weight that is no count, and how many an outcome that is not finite.
SELECT
    count(*) FILTER (
        weight IS NULL OR NOT isfinite(weight) OR weight < 0 OR weight <> floor(weight)
    ) AS bad_weights,
    CAST([
{% for outcome in outcomes %}
        count(*) FILTER (NOT isfinite({{ outcome.key }})),
{% endfor %}
    ] AS BIGINT[]) AS not_finite
FROM {{ rows }}
{% endmacro %}
