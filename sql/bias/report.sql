{# The report's tables, and the rows that its prose is made from. #}
{% from "bias/macros.sql" import context_columns, context_text, contexts %}

{% macro balance(groups, context, p, balanced) %}
-- The balance test of each context. In: groups, and the tests' results in the order of grp.
SELECT
    {{ context_columns(context) }}
    CAST({{ p | literal }} AS DOUBLE[])[groups.grp + 1] AS p,
    CAST({{ balanced | literal }} AS BOOLEAN[])[groups.grp + 1] AS balanced
FROM {{ contexts(groups) }}
ORDER BY groups.grp
{% endmacro %}

{% macro averages(groups, context, treatment, outcomes, adjusted, weighted) %}
-- The query's averages: as they are, with the covariates held level, and with the mediators too.
-- In: groups, adjusted (whose treatment is the arm), weighted.
WITH direct AS (
    SELECT outcome_number, grp, arm, sum(block_share * cell_share * average) AS average
    FROM {{ weighted }}
    WHERE versus IS NULL
    GROUP BY ALL
),
adjusted AS (
    SELECT * EXCLUDE (treatment), treatment AS arm FROM {{ adjusted }}
)
SELECT
    {{ context_columns(context) }}groups.treatment AS {{ treatment | identifier }},
    {{ outcomes | literal }}[numbers.outcome_number] AS outcome,
    adjusted.naive,
    adjusted.total,
    direct.average AS direct,
    adjusted.matched_share,
    adjusted.effective_n
FROM {{ groups }} AS groups
CROSS JOIN range(1, {{ outcomes | length + 1 }}) AS numbers(outcome_number)
LEFT JOIN adjusted USING (outcome_number, grp, arm)
LEFT JOIN direct USING (outcome_number, grp, arm)
ORDER BY groups.grp, numbers.outcome_number, groups.arm
{% endmacro %}

{% macro effects(groups, context, treatment, outcomes, intervals) %}
-- The differences from the reference, by name. In: groups, intervals.
SELECT
    {{ context_columns(context) }}groups.treatment AS {{ treatment | identifier }},
    {{ outcomes | literal }}[effects.outcome_number] AS outcome,
    effects.kind,
    effects.difference,
    effects.low,
    effects.high,
    effects.p,
    effects.matched_share
FROM {{ intervals }} AS effects
JOIN {{ groups }} AS groups USING (grp, arm)
ORDER BY effects.grp, effects.outcome_number, effects.arm, effects.kind_number
{% endmacro %}

{% macro comparisons(groups, context, intervals, confounded, least_share, most) %}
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
{% endmacro %}

{% macro thinnest(groups, context, adjusted) %}
-- For the report's prose: the adjusted average that rests on the smallest part of its group's
-- rows, and how well all the treatment values match at once. In: groups, adjusted.
SELECT
    groups.arm,
    {{ context_text(context) }} AS context,
    groups.n,
    adjusted.effective_n,
    min(adjusted.matched_share) OVER () AS least_share
FROM {{ adjusted }} AS adjusted
JOIN {{ groups }} AS groups ON groups.grp = adjusted.grp AND groups.arm = adjusted.treatment
ORDER BY adjusted.effective_n / groups.n NULLS LAST, groups.grp, groups.arm
LIMIT 1
{% endmacro %}
