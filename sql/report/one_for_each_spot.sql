{# Rules, best first -> the best on each spot of a grid of support and confidence, and a few more
   with the gravest of `verdicts`. #}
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
