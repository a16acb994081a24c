{% from "bias/macros.sql" import context_columns %}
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
