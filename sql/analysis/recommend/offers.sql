{% macro offer(left, right) %}
SELECT corrsql_rule, {% for column in by %}{{ column | identifier }}, {% endfor %}{{ left }} AS lhs, {{ right }} AS rhs,
        {{ sort | identifier }} AS score, CAST(count AS DOUBLE) / nullif({{ left }}_count, 0) AS confidence, lift, {{ merit }} AS corrsql_merit
    FROM {{ rows }}
{%- endmacro %}
-- In: a result's numbered rules. Out: what a recommendation tells of them, best first. A pair that
-- stands for both of its directions is offered in both.
WITH offers AS (
    {{ offer("lhs", "rhs") }}
{% if mirrored %}
    UNION ALL
    {{ offer("rhs", "lhs") }}
{% endif %}
)
SELECT * EXCLUDE (corrsql_rule, corrsql_merit)
FROM offers
ORDER BY corrsql_merit DESC NULLS LAST, confidence DESC NULLS LAST, corrsql_rule ASC, lhs ASC
