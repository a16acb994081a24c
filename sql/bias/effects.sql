{% from "bias/macros.sql" import context_columns %}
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
