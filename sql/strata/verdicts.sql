{# From a rule's estimate among like baskets to the public columns of the check. #}
{% import "inference/corrections.sql" as corrections %}
{% from "inference/chi_square.sql" import chi_square_tail %}
{% from "inference/verdict.sql" import is_small, verdict %}

{# In: `estimates`, by named strata (estimates.sql) or by all causes together (account.sql). Each has:

   lift, pooled_odds, pooled_direction    the rule over all baskets, and whether it `beats_chance` there
   adjusted_lift, odds_ratio, low, high   the same among like baskets, with 95% limits
   statistic, log_p, direction            the test among like baskets, and whether it is `sure` at the search's level
   refuted                                a second analysis contradicts that test
   artefact                               a negative lean may come from the empty baskets that no till records
   design_effect, noise                   how far repeat customers, and thin strata, add to the variance

   Out: the same, with the columns of the check. #}
{% macro verdicts(estimates, min_effect) %}
SELECT *, odds_ratio AS adjusted_odds_ratio, low AS adjusted_odds_ratio_low, high AS adjusted_odds_ratio_high,
    {{ chi_square_tail("statistic", 1) | trim | indent(4) }} AS adjusted_p,
    {{ chi_square_tail("breslow_day", "strata - 1") | trim | indent(4) }} AS homogeneity_p,
    coalesce(
        strata > 1 AND strata = CASE pooled_direction WHEN 1 THEN strata_negative WHEN -1 THEN strata_positive END,
        FALSE
    ) AS all_strata_reverse,
    {{ verdict(
        testable="statistic IS NOT NULL",
        overall="beats_chance",
        adjusted="sure",
        same_sign="direction = pooled_direction",
        halved="pooled_direction * (adjusted_lift - sqrt(lift)) < 0",
        overall_small=is_small("pooled_odds", "pooled_odds", min_effect),
        adjusted_small=is_small("odds_ratio", "odds_ratio", min_effect),
        surely_small="(low > 1 OR high < 1) AND %s" % is_small("high", "low", min_effect),
        may_be_nothing="refuted OR %s" % is_small("low", "high", min_effect),
        rules_out_overall="pooled_odds < low OR pooled_odds > high",
        mixed="mixed",
        artefact="artefact",
        despite_artefact="significant",
    ) }} AS verdict,
    -- The closer of the limit of a Poisson count, and of that which the test implies.
    greatest(
        adjusted_lift * exp(-{{ corrections.z }} * sqrt(design_effect / greatest(count, 1) + noise)),
        CASE WHEN sure AND adjusted_lift > 1 THEN pow(adjusted_lift, 1 - {{ corrections.z }} / sqrt(statistic)) END
    ) AS adjusted_lift_low,
    CASE WHEN direction > 0 THEN -log_p ELSE 0 END AS corrsql_evidence
FROM {{ estimates }} AS estimates
{% endmacro %}
