{% macro faults(rows, outcomes, surveyed) %}
-- How many rows have a weight that cannot be one, and how many an outcome that is not finite.
SELECT
    count(*) FILTER (
        weight IS NULL OR NOT isfinite(weight) OR weight < 0{{ " OR weight <> floor(weight)" if not surveyed }}

    ) AS bad_weights,
    CAST([
{% for outcome in outcomes %}
        count(*) FILTER (NOT isfinite({{ outcome.key }})),
{% endfor %}
    ] AS BIGINT[]) AS not_finite
FROM {{ rows }}
{% endmacro %}
