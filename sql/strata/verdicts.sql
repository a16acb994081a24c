{% set of_itemset, cc = false, none %}
{% import "measures/formulas.sql" as formulas with context %}
{% from "measures/arithmetic.sql" import share %}
{% from "inference/chi_square.sql" import chi_square_tail %}
{# The log of the tail of χ² with one degree of freedom. It is at most 6% too high, and never underflows. #}
{% macro log_tail(statistic) -%}
(-{{ statistic }} / 2 - ln(sqrt(pi() * {{ statistic }} / 8) + sqrt(pi() * {{ statistic }} / 8 + 1)))
{%- endmacro %}
{% import "inference/corrections.sql" as corrections %}
{% from "inference/verdict.sql" import is_small, verdict %}

{% macro verdicts(statistics, pooled, by_size, min_effect, candidates) %}
{% macro slight(low, high) %}{{ is_small(low, high, min_effect) }}{% endmacro %}
-- In: each test's `pooled` table, and its `statistics` in these designs: 0 is that table, 1 the strata, 2 a
-- second opinion on basket size, and 3 the tables in which a negative lean must show as well.
-- Out: test, the columns of the check, corrsql_evidence, and the `shift` in the log of the lift.
WITH scaled AS (
    -- A customer's baskets repeat one another, which multiplies every variance.
    SELECT *, CASE WHEN excess < 0 THEN design_effect_down ELSE design_effect_up END AS design_effect,
        least(greatest_deviance_up / design_effect_up, greatest_deviance_down / design_effect_down) AS lesser_deviance,
        greatest(greatest_deviance_up / design_effect_up, greatest_deviance_down / design_effect_down) AS greater_deviance,
        {{ formulas.lift() | trim }} AS lift, greatest(CAST(lhs_count AS DOUBLE) * rhs_count, 1) / greatest(n, 1) AS pooled_expected
    FROM {{ statistics }} AS statistics
    JOIN {{ pooled }} AS pooled USING (test)
),
-- Even a well filled table's χ² is too bold at a corrected level, so a claim needs the deviance too.
-- `statistic` gives adjusted_p, and the verdict rests on the lesser of the two.
tested AS (
    SELECT *, CASE WHEN well_filled THEN mantel_haenszel ELSE deviance END / design_effect AS statistic,
        CASE WHEN well_filled THEN least(mantel_haenszel, deviance) ELSE deviance END / design_effect AS deciding_statistic
    FROM scaled
),
designs AS MATERIALIZED (
    SELECT *, sign(excess) AS direction, coalesce({{ log_tail("deciding_statistic") }}, 0) AS log_p,
        {{ formulas.wald("odds_ratio", "variance_of_log * design_effect", "-") | trim | indent(8) }} AS low,
        {{ formulas.wald("odds_ratio", "variance_of_log * design_effect", "+") | trim | indent(8) }} AS high,
        -- One way must beat the level of the whole search. The other is only looked for where that
        -- happened, so it must beat the geometric mean of that level and 0.05.
        CASE WHEN lesser_deviance > 0 THEN
            {{ log_tail("greater_deviance") }} + ln(strata * {{ candidates }}) <= log_level
            AND {{ log_tail("lesser_deviance") }} + ln(strata * {{ candidates }}) <= (log_level + {{ corrections.log_level(1) }}) / 2
        ELSE FALSE END AS mixed
    FROM tested
),
opinions AS (
    SELECT pooled.test, pooled.odds_ratio AS pooled_odds, pooled.direction AS pooled_direction, pooled.lift, pooled.log_level,
        pooled.significant, pooled.significant OR (pooled.direction < 0 AND pooled.log_p <= pooled.log_level) AS beats_chance,
        coalesce(one.strata, 0) AS strata, coalesce(one.strata_positive, 0) AS strata_positive,
        coalesce(one.strata_negative, 0) AS strata_negative, one.breslow_day / one.design_effect AS breslow_day,
{% if by_size %}
        -- A design with a tenth of the other's information has no say. The exact one is reported, unless
        -- the other is less sure and does not bear it out even at the square root of the level.
        CASE
            WHEN coalesce(two.variance, 0) <= coalesce(one.variance, 0) / 10 THEN 1
            WHEN coalesce(one.variance, 0) <= two.variance / 10 THEN 2
            WHEN two.direction = one.direction AND two.log_p <= one.log_level / 2 THEN 1
            WHEN two.log_p > one.log_p THEN 2
            ELSE 1
        END AS design,
        coalesce(least(one.variance, two.variance) > greatest(one.variance, two.variance) / 10 AND two.direction <> one.direction, FALSE) AS disputed,
        coalesce(two.variance, 0) <= coalesce(one.variance, 0) / 10 OR two.mixed AS also_mixed
{% else %}
        1 AS design, FALSE AS disputed, TRUE AS also_mixed
{% endif %}
    FROM (SELECT * FROM designs WHERE design = 0) AS pooled
    LEFT JOIN (SELECT * FROM designs WHERE design = 1) AS one ON one.test = pooled.test
{% if by_size %}
    LEFT JOIN (SELECT * FROM designs WHERE design = 2) AS two ON two.test = pooled.test
{% endif %}
),
estimated AS (
    SELECT opinions.*, main.odds_ratio, main.low, main.high, main.statistic, main.direction, main.log_p, main.well_filled,
        main.mixed AND also_mixed AND coalesce(guard.mixed, TRUE) AS mixed, main.pooled_expected * main.usual_size AS events,
        -- Observed over expected, with the part that each joint basket adds to its own expectation taken out.
        {{ share("main.joint - main.own + main.joint / main.n", "main.coincidences + main.joint / main.n") | trim }} AS unshrunk_lift,
        -- Each candidate is another chance for a claim that the pooled table did not make.
        main.log_p <= main.log_level - CASE WHEN beats_chance AND main.direction = pooled_direction THEN 0 ELSE ln({{ candidates }}) END AS beats_level,
        {{ slight("main.odds_ratio", "main.odds_ratio") }} AS is_slight,
        -- A negative lean that the guard does not prove, and one of which it shows nothing. By size it leans positive.
        coalesce(main.direction < 0 AND (
            guard.direction >= 0 OR guard.log_p > main.log_level{{ " / 2" if by_size }} OR {{ slight("guard.odds_ratio", "guard.odds_ratio") }}
{% if by_size %}
            -- Two items that each bring company still crowd each other a little there, so a lean that the
            -- pooled table lacks must be one that halves the odds.
            OR (guard.high > 0.5e0 AND NOT (beats_chance AND pooled_direction < 0))
{% endif %}
        ), FALSE) AS doubted,
        disputed OR coalesce(main.direction < 0 AND (guard.direction >= 0 OR {{ slight("guard.low", "guard.high") }}), FALSE) AS refuted
    FROM opinions
    LEFT JOIN designs AS main ON main.test = opinions.test AND main.design = opinions.design
    LEFT JOIN (SELECT * FROM designs WHERE design = 3) AS guard ON guard.test = opinions.test{{ " AND guard.variance > main.variance / 10" if by_size }}
),
-- That lift rests on the `events` of the two sides sharing a stratum, which in thin strata are few. So its
-- difference from the lift is taken for luck up to a Poisson deviance of 6, and soon counts in full beyond.
shifts AS (SELECT *, CASE WHEN lift > 0 AND unshrunk_lift > 0 THEN ln(unshrunk_lift / lift) ELSE 0 END AS raw_shift FROM estimated),
adjusted AS (
    SELECT *, beats_level AND NOT doubted AND NOT refuted AS sure,
        CASE WHEN well_filled OR events > 200 OR raw_shift = 0 THEN unshrunk_lift ELSE lift * exp(shift) END AS adjusted_lift
    FROM (SELECT *, raw_shift * (1 - pow(3 / greatest(events * (1 - exp(-raw_shift) * (1 + raw_shift)), 3), 3)) AS shift FROM shifts) AS shrunk
)
SELECT test, adjusted_lift, odds_ratio AS adjusted_odds_ratio, low AS adjusted_odds_ratio_low, high AS adjusted_odds_ratio_high,
    {{ chi_square_tail("statistic", 1) | trim | indent(4) }} AS adjusted_p,
    {{ chi_square_tail("breslow_day", "strata - 1") | trim | indent(4) }} AS homogeneity_p,
    strata, strata_positive, strata_negative,
    coalesce(strata > 1 AND strata = CASE pooled_direction WHEN 1 THEN strata_negative WHEN -1 THEN strata_positive END, FALSE) AS all_strata_reverse,
    {{ verdict(
        testable="statistic IS NOT NULL",
        overall="beats_chance",
        adjusted="sure",
        same_sign="direction = pooled_direction",
        halved="pooled_direction * (adjusted_lift - sqrt(lift)) < 0",
        overall_small=slight("pooled_odds", "pooled_odds"),
        adjusted_small="is_slight",
        surely_small="(low > 1 OR high < 1) AND %s" % slight("high", "low"),
        may_be_nothing="refuted OR %s" % slight("low", "high"),
        rules_out_overall="pooled_odds < low OR pooled_odds > high",
        mixed="mixed",
        artefact="FALSE" if by_size else "doubted AND pooled_direction < 0",
        despite_artefact="significant",
    ) }} AS verdict,
    CASE WHEN direction = pooled_direction THEN -log_p ELSE 0 END AS corrsql_evidence,
    beats_chance, pooled_direction, direction, shift
FROM adjusted
{% endmacro %}
