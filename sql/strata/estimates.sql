{# A rule's estimate in one set of strata, from Mantel and Haenszel's statistics.

   A test has those statistics in up to four designs, which are ways of making its tables:
   0  the one table of all the baskets
   1  the strata
   2  by basket size, the second way of comparing like with like (sizes.sql)
   3  the guard: tables in which a negative lean must show as well, since a till records no empty basket #}
{% set of_itemset, cc = false, none %}
{% import "measures/formulas.sql" as formulas with context %}
{% import "inference/corrections.sql" as corrections %}
{% from "inference/chi_square.sql" import log_tail %}
{% from "inference/verdict.sql" import is_small %}
{% from "measures/arithmetic.sql" import share %}

{# Out: each design's test and limits. The strata may have been chosen among so many `tries`. #}
{% macro tested(statistics, pooled, tries) %}
WITH scaled AS (
    -- A customer's baskets repeat one another, which multiplies every variance.
    SELECT *, CASE WHEN excess < 0 THEN design_effect_down ELSE design_effect_up END AS design_effect,
        greatest_deviance_up / design_effect_up AS most_up, greatest_deviance_down / design_effect_down AS most_down,
        {{ formulas.lift() | trim }} AS lift
    FROM {{ statistics }} AS statistics
    JOIN {{ pooled }} AS pooled USING (test)
),
-- Even a well filled table's χ² is too bold at a corrected level, so a claim needs the deviance too.
deciding AS (
    SELECT *, CASE WHEN well_filled THEN mantel_haenszel ELSE deviance END / design_effect AS statistic,
        CASE WHEN well_filled THEN least(mantel_haenszel, deviance) ELSE deviance END / design_effect AS lesser,
        ln(greatest(strata, 1) * {{ tries }}) AS log_tries
    FROM scaled
)
SELECT *, sign(excess) AS direction, coalesce({{ log_tail("lesser") }}, 0) AS log_p,
    {{ formulas.wald("odds_ratio", "variance_of_log * design_effect", "-") | trim | indent(4) }} AS low,
    {{ formulas.wald("odds_ratio", "variance_of_log * design_effect", "+") | trim | indent(4) }} AS high,
    -- Strata lean both ways if one beats the level of the whole search. The opposite one is only looked for where
    -- that happened, so it must beat the geometric mean of that level and 0.05.
    least(most_up, most_down) > 0
        AND {{ log_tail("greatest(most_up, most_down)") }} + log_tries <= log_level
        AND {{ log_tail("least(most_up, most_down)") }} + log_tries <= (log_level + {{ corrections.log_level(1) }}) / 2
        AS mixed
FROM deciding
{% endmacro %}

{# Which of the two designs by size speaks for a test. One with a tenth of the other's information has no say. The
   exact one is reported, unless the other is less sure and does not bear it out at the square root of the level. #}
{% macro by_either_size() %}
CASE
    WHEN coalesce(two.variance, 0) <= coalesce(one.variance, 0) / 10 THEN 1
    WHEN coalesce(one.variance, 0) <= two.variance / 10 THEN 2
    WHEN two.direction = one.direction AND two.log_p <= one.log_level / 2 THEN 1
    WHEN two.log_p > one.log_p THEN 2
    ELSE 1
END AS design,
coalesce(
    least(one.variance, two.variance) > greatest(one.variance, two.variance) / 10 AND two.direction <> one.direction,
    FALSE
) AS disputed,
coalesce(two.variance, 0) <= coalesce(one.variance, 0) / 10 OR two.mixed AS also_mixed
{% endmacro %}

{# In: each test's `pooled` table, and its `statistics` in the designs. Out: what verdicts.sql takes. #}
{% macro estimates(statistics, pooled, by_size, min_effect, tries) %}
WITH designs AS MATERIALIZED ({{ tested(statistics, pooled, tries) }}),
chosen AS (
    SELECT pooled.test, pooled.count, pooled.lhs_count, pooled.rhs_count, pooled.n, pooled.lift, pooled.log_level,
        pooled.odds_ratio AS pooled_odds, pooled.direction AS pooled_direction, pooled.significant,
        -- A negative link is `significant` only if unrecorded empty baskets could not explain it.
        pooled.significant OR (pooled.direction < 0 AND pooled.log_p <= pooled.log_level) AS beats_chance,
        coalesce(one.strata, 0) AS strata, coalesce(one.strata_positive, 0) AS strata_positive,
        coalesce(one.strata_negative, 0) AS strata_negative, one.breslow_day / one.design_effect AS breslow_day,
        {{ by_either_size() if by_size else "1 AS design, FALSE AS disputed, TRUE AS also_mixed" }}
    FROM (SELECT * FROM designs WHERE design = 0) AS pooled
    LEFT JOIN (SELECT * FROM designs WHERE design = 1) AS one ON one.test = pooled.test
{% if by_size %}
    LEFT JOIN (SELECT * FROM designs WHERE design = 2) AS two ON two.test = pooled.test
{% endif %}
),
guarded AS (
    SELECT chosen.*, main.odds_ratio, main.variance_of_log, main.low, main.high, main.statistic, main.direction,
        main.log_p, main.design_effect, main.well_filled,
        main.joint, main.excess,
        main.mixed AND also_mixed AND coalesce(guard.mixed, TRUE) AS mixed,
        -- Observed over expected, without the part that each joint basket adds to its own stratum's expected count.
        {{ share("main.joint - main.own + main.joint / main.n", "main.coincidences + main.joint / main.n") | trim }}
            AS raw_lift,
        -- How often chance puts the two sides in one stratum. The expected count rests on these events.
        greatest(CAST(main.lhs_count AS DOUBLE) * main.rhs_count, 1) / greatest(main.n, 1) * main.usual_size AS events,
        -- A negative lean that the guard does not prove; and one of which it shows nothing.
        coalesce(main.direction < 0 AND (
            guard.direction >= 0 OR guard.log_p > main.log_level{{ " / 2" if by_size }}
            OR {{ is_small("guard.odds_ratio", "guard.odds_ratio", min_effect) }}
{% if by_size %}
            -- Two items that each bring company still crowd each other a little there, so a lean that the
            -- pooled table lacks must be one that halves the odds.
            OR (guard.high > 0.5e0 AND NOT (beats_chance AND pooled_direction < 0))
{% endif %}
        ), FALSE) AS doubted,
        disputed OR coalesce(
            main.direction < 0 AND (guard.direction >= 0 OR {{ is_small("guard.low", "guard.high", min_effect) }}),
            FALSE
        ) AS refuted
    FROM chosen
    LEFT JOIN designs AS main ON main.test = chosen.test AND main.design = chosen.design
    LEFT JOIN (SELECT * FROM designs WHERE design = 3) AS guard
        ON guard.test = chosen.test{{ " AND guard.variance > main.variance / 10" if by_size }}
),
-- In thin strata the events are few, so the step from the lift to the raw one may be luck. It has a Poisson
-- deviance of its own: up to 6 none of the step is taken, and soon beyond that all of it.
steps AS (
    SELECT *, NOT (well_filled OR events > 200) AS is_thin,
        2 * events * (1 - exp(-log_step) * (1 + log_step)) AS step_deviance
    FROM (
        SELECT *, CASE WHEN lift > 0 AND raw_lift > 0 THEN ln(raw_lift / lift) ELSE 0 END AS log_step FROM guarded
    ) AS stepped
)
SELECT *, log_p <= log_level AND NOT doubted AND NOT refuted AS sure, 1 / events AS noise, 1e0 AS by_third_item,
    FALSE AS is_bypassed, {{ "FALSE" if by_size else "doubted AND pooled_direction < 0" }} AS artefact,
    CASE
        WHEN NOT is_thin OR log_step = 0 THEN raw_lift
        ELSE lift * exp(log_step * (1 - pow(6 / greatest(step_deviance, 6), 3)))
    END AS adjusted_lift
FROM steps
{% endmacro %}
