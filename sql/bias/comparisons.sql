{% from "bias/macros.sql" import context_text %}
-- For the report's prose: the first few comparisons with the reference, those that adjusting
-- overturns first, and how many of them all it overturns. In: groups, intervals.
WITH compared AS (
    SELECT
        grp, arm, outcome_number,
{% for kind in ("naive", "total", "direct") %}
        {{ kind }}.difference AS {{ kind }},
        {{ kind }}.low AS {{ kind }}_low,
        {{ kind }}.high AS {{ kind }}_high,
        {{ kind }}.matched_share AS {{ kind }}_share,
{% endfor %}
        CASE
            WHEN total.p IS NULL OR naive.p IS NULL THEN NULL
            WHEN naive.p > 0.05 THEN CASE WHEN total.p > 0.05 THEN 'none' ELSE 'appears' END
            WHEN total.p > 0.05 AND naive.difference BETWEEN total.low AND total.high THEN 'inconclusive'
            WHEN total.p > 0.05 THEN 'vanishes'
            WHEN total.difference * naive.difference < 0 THEN 'reverses'
            WHEN abs(total.difference) < abs(naive.difference) / 2 THEN 'weakens'
            ELSE 'holds'
        END AS verdict
    FROM (FROM {{ intervals }} WHERE kind = 'naive') AS naive
    JOIN (FROM {{ intervals }} WHERE kind = 'total') AS total USING (grp, arm, outcome_number)
    JOIN (FROM {{ intervals }} WHERE kind = 'direct') AS direct USING (grp, arm, outcome_number)
),
gravest AS (
    SELECT
        *,
        count(*) OVER () AS comparisons,
        count(*) FILTER (total IS NULL AND naive IS NOT NULL) OVER () AS unmatched,
        count(*) FILTER (total_share > 0 AND total_share <= {{ least_share }}) OVER () AS thin,
        [
{% for verdict in confounded %}
            count(*) FILTER (verdict = {{ verdict | literal }}) OVER (),
{% endfor %}
        ] AS tally
    FROM compared
    ORDER BY list_position({{ confounded | literal }}, verdict) NULLS LAST, grp, outcome_number, arm
    LIMIT {{ most }}
)
SELECT gravest.*, {{ context_text(context) }} AS context
FROM gravest
JOIN {{ groups }} AS groups USING (grp, arm)
ORDER BY grp, outcome_number, arm
