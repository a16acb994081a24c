{# Rules, best first -> one for each spot of a grid of support and confidence: the one with the
   gravest of `verdicts`, or else the best. #}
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
    SELECT
{% if verdicts %}
        arg_min(corrsql_position, (list_position({{ verdicts | literal }}, verdict), corrsql_position))
{% else %}
        min(corrsql_position)
{% endif %}
    FROM placed, extent
    GROUP BY
        round({{ across }} * (corrsql_x - corrsql_left) / (corrsql_right - corrsql_left)),
        round({{ up }} * confidence / corrsql_top)
)
SELECT * EXCLUDE (corrsql_position, corrsql_x)
FROM placed
WHERE corrsql_position IN (FROM chosen)
ORDER BY corrsql_position
