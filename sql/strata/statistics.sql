{% set of_itemset, cc = false, none %}
{% import "measures/formulas.sql" as formulas with context %}
{% from "measures/arithmetic.sql" import ratio, share %}
{% from "statistics/chi_square.sql" import chi_square_tail %}
{# The χ² of one degree of freedom whose tail is 0.05. #}
{% set critical = "3.841458820694124e0" %}
-- In: `pooled`, one 2x2 table (count, lhs_count, rhs_count, n) for each test, and `cells`, the same
-- for each test and stratum; a stratum that lacks a side may be left out. Out: the stratified check.
WITH margins AS NOT MATERIALIZED (
    SELECT test, CAST(count AS DOUBLE) AS joint, CAST(lhs_count AS DOUBLE) AS lhs, CAST(rhs_count AS DOUBLE) AS rhs,
        CAST(n AS DOUBLE) AS n, lhs_count > 0 AND lhs_count < n AND rhs_count > 0 AND rhs_count < n AS informative
    FROM {{ cells }}
),
diagonals AS (
    SELECT *, joint * (n - lhs - rhs + joint) / n AS agreeing, (lhs - joint) * (rhs - joint) / n AS differing,
        (n - lhs - rhs + 2 * joint) / n AS agreeing_share, joint * n - lhs * rhs AS lean
    FROM margins
),
sums AS (
    SELECT test, sum(lhs * rhs / n) AS expected, sum(lean / n) AS excess,
        sum(lhs * rhs * (n - lhs) * (n - rhs) / (n * n * greatest(n - 1, 1))) AS variance,
        sum(agreeing) AS agreeing, sum(differing) AS differing,
        sum(agreeing_share * agreeing) AS agreeing_weighted, sum(agreeing_share * differing) AS differing_weighted,
        count(CASE WHEN informative THEN 1 END) AS strata,
        count(CASE WHEN lean > 0 THEN 1 END) AS strata_positive, count(CASE WHEN lean < 0 THEN 1 END) AS strata_negative
    FROM diagonals
    GROUP BY test
),
-- Mantel and Haenszel's odds ratio, with Robins, Breslow and Greenland's variance of its logarithm.
common AS (
    SELECT *, {{ ratio("agreeing", "differing") | trim | indent(8) }} AS odds,
        {{ share("agreeing_weighted", "2 * agreeing * agreeing") | trim }}
        + {{ share("differing_weighted + agreeing - agreeing_weighted", "2 * agreeing * differing") | trim }}
        + {{ share("differing - differing_weighted", "2 * differing * differing") | trim }} AS log_variance,
        {{ share("excess * excess", "variance") | trim }} AS mantel_haenszel
    FROM sums
),
-- Breslow and Day: the count that a stratum would have at the common odds ratio is a root of
-- (1 - odds) x² + slope x - odds lhs rhs, taken in the form that does not cancel.
quadratics AS (
    SELECT margins.*, odds, odds * (lhs + rhs) + n - lhs - rhs AS slope
    FROM margins
    JOIN (SELECT test, odds FROM common WHERE strata > 1 AND agreeing > 0 AND differing > 0) AS testable USING (test)
    WHERE informative
),
roots AS (SELECT *, sqrt(greatest(0, slope * slope + 4 * (1 - odds) * odds * lhs * rhs)) AS root FROM quadratics),
fitted AS (
    SELECT *, CASE WHEN slope > 0 THEN 2 * odds * lhs * rhs / (slope + root) ELSE (root - slope) / (2 * (1 - odds)) END AS fit
    FROM roots
),
homogeneity AS (
    SELECT test, sum(
        (joint - fit) * (joint - fit) * (1 / fit + 1 / (lhs - fit) + 1 / (rhs - fit) + 1 / (n - lhs - rhs + fit))
    ) AS breslow_day
    FROM fitted
    GROUP BY test
),
pooled AS (
    SELECT test, count, {{ formulas.odds_ratio() | trim | indent(8) }} AS pooled_odds,
        sign({{ formulas.leverage() | trim }}) AS pooled_lean,
        coalesce({{ formulas.chi_square() | trim }} > {{ critical }}, FALSE) AS pooled_significant
    FROM {{ pooled }}
),
compared AS (
    SELECT *,
        {{ formulas.wald("odds", "log_variance", "-") | trim | indent(8) }} AS low,
        {{ formulas.wald("odds", "log_variance", "+") | trim | indent(8) }} AS high
    FROM pooled
    LEFT JOIN common USING (test)
    LEFT JOIN homogeneity USING (test)
)
SELECT test,
    {{ share("count", "expected") | trim }} AS adjusted_lift,
    odds AS adjusted_odds_ratio, low AS adjusted_odds_ratio_low, high AS adjusted_odds_ratio_high,
    {{ chi_square_tail("mantel_haenszel", 1) | trim | indent(4) }} AS adjusted_p,
    {{ chi_square_tail("breslow_day", "strata - 1") | trim | indent(4) }} AS homogeneity_p,
    coalesce(strata, 0) AS strata, coalesce(strata_positive, 0) AS strata_positive, coalesce(strata_negative, 0) AS strata_negative,
    coalesce(strata > 1 AND strata = CASE pooled_lean WHEN 1 THEN strata_negative WHEN -1 THEN strata_positive END, FALSE) AS all_strata_reverse,
    CASE
        WHEN coalesce(strata, 0) = 0 THEN NULL
        WHEN NOT pooled_significant THEN CASE WHEN mantel_haenszel > {{ critical }} THEN 'appears' ELSE 'none' END
        WHEN mantel_haenszel <= {{ critical }} THEN CASE WHEN pooled_odds < low OR pooled_odds > high THEN 'vanishes' ELSE 'inconclusive' END
        WHEN sign(excess) <> pooled_lean THEN 'reverses'
        -- Half the log odds ratio is the root of the odds ratio, which needs no care at 0.
        WHEN CASE pooled_lean WHEN 1 THEN odds < sqrt(pooled_odds) ELSE odds > sqrt(pooled_odds) END THEN 'weakens'
        ELSE 'holds'
    END AS verdict
FROM compared
