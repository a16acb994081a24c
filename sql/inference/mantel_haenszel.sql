{# Mantel and Haenszel's (1959) analysis of a 2x2 table in each of several strata.

   A table is (joint, shorter, longer, n): the baskets with both sides of a rule, with each side, and in all.
   Its cells are a = joint, b = shorter - joint, c = longer - joint, and d for the baskets with neither. #}
{% from "measures/arithmetic.sql" import ratio, share %}

{# Half the Poisson deviance of a count that is `gap` above its mean. #}
{% macro divergence(mean, gap) -%}
(({{ mean }} + {{ gap }}) * ln(greatest(1 + ({{ gap }}) / {{ mean }}, 1e-300)) - ({{ gap }}))
{%- endmacro %}

{# The deviance, G², of a table (count, lhs_count, rhs_count, n) from that with its margins and this joint count. #}
{% macro table_deviance(joint) -%}
{% set mean = "least(greatest(%s, lhs_count + rhs_count - n + 1e-9, 1e-9), least(lhs_count, rhs_count) - 1e-9)"
    % joint %}
2 * (
    {{ divergence(mean, "count - " ~ mean) }}
    + {{ divergence("(lhs_count - %s)" % mean, mean ~ " - count") }}
    + {{ divergence("(rhs_count - %s)" % mean, mean ~ " - count") }}
    + {{ divergence("(n - lhs_count - rhs_count + %s)" % mean, "count - " ~ mean) }}
)
{%- endmacro %}

{# The deviance of a count that is `excess` above its mean. In sparse tables its χ² tail is near the exact one,
   where Pearson's can be a million times too small. This is not the textbook's: the hypergeometric count is
   compared with two distributions whose tails are at least as heavy as its own, and the closer is taken. One is
   the binomial that can fall as far `below` the mean and rise as far `above`, and the other the scaled Poisson
   of the same variance and skew. #}
{% macro deviance() -%}
2 * greatest(
    {{ divergence("below", "excess") }} + {{ divergence("above", "-excess") }},
    CASE WHEN abs(skew * excess) < 1e-4 * variance THEN excess * excess / (2 * variance)
    ELSE {{ divergence("variance", "greatest(skew * excess, -variance)") }} / (skew * skew) END
)
{%- endmacro %}

{# In: `cells`, a table for each test, stratum and `design`, which is a way of parting the baskets. A stratum that
   lacks a side may be left out. Out: what the strata of each test and design say together. #}
{% macro mantel_haenszel(cells, min_effect) %}
WITH margins AS NOT MATERIALIZED (
    SELECT *, shorter > 0 AND shorter < n AND longer > 0 AND longer < n AS informative,
        shorter * longer / n AS expected
    FROM {{ cells }}
),
-- The hypergeometric moments of a; and R = ad / n, S = bc / n and P = (a + d) / n, as Robins, Breslow and
-- Greenland (1986) name them.
moments AS (
    SELECT *, (joint * n - shorter * longer) / n AS excess,
        expected * (n - shorter) * (n - longer) / (n * greatest(n - 1, 1)) AS variance,
        (n - 2 * shorter) * (n - 2 * longer) / (n * greatest(n - 2, 1)) AS skew,
        least(shorter * longer, (n - shorter) * (n - longer)) / n AS below,
        least(shorter * (n - longer), longer * (n - shorter)) / n AS above,
        joint * (n - shorter - longer + joint) / n AS r,
        (shorter - joint) * (longer - joint) / n AS s,
        (n - shorter - longer + 2 * joint) / n AS p
    FROM margins
),
-- A stratum's own test, which shows whether strata point both ways. It is made only where it could matter.
each_stratum AS (
    SELECT *, CASE
        WHEN excess * excess > 3 * variance AND greatest(r, s) > {{ min_effect | literal }} * least(r, s)
        THEN sign(excess) * {{ deviance() }} ELSE 0
    END AS signed_deviance
    FROM moments
),
sums AS MATERIALIZED (
    SELECT test, design, sum(excess) AS excess, sum(variance) AS variance, sum(below) AS below, sum(above) AS above,
        {{ share("sum(skew * variance)", "sum(variance)") | trim }} AS skew,
        bool_and(least(below, above) >= 5 OR NOT informative) AS well_filled,
        sum(r) AS r, sum(s) AS s, sum(p * r) AS pr, sum(p * s) AS ps,
        -- For the adjusted lift, which is observed over expected. A basket with both sides adds 1 / n to its own
        -- stratum's expected count, which in a thin stratum is most of it. So that `own` part is summed apart
        -- from the `coincidences`, where the two sides are in different baskets.
        sum(joint) AS joint, sum(joint / n) AS own, sum((shorter * longer - joint) / n) AS coincidences,
        sum(expected) / nullif(sum(expected / n), 0) AS usual_size,
        count(CASE WHEN informative THEN 1 END) AS strata,
        count(CASE WHEN excess > 0 THEN 1 END) AS strata_positive,
        count(CASE WHEN excess < 0 THEN 1 END) AS strata_negative,
        greatest(max(signed_deviance), 0) AS greatest_deviance_up,
        greatest(-min(signed_deviance), 0) AS greatest_deviance_down
    FROM each_stratum
    GROUP BY test, design
),
-- The common odds ratio ΣR / ΣS, the variance of its log (Robins, Breslow and Greenland), and the χ² statistic.
common AS (
    SELECT *, {{ ratio("r", "s") | trim | indent(8) }} AS odds_ratio,
        {{ share("pr", "2 * r * r") | trim }}
        + {{ share("ps + r - pr", "2 * r * s") | trim }}
        + {{ share("s - ps", "2 * s * s") | trim }} AS variance_of_log,
        {{ share("excess * excess", "variance") | trim }} AS mantel_haenszel,
        CASE WHEN strata > 0 THEN greatest(0, {{ deviance() }}) END AS deviance
    FROM sums
),
-- Breslow and Day's test of homogeneity, for the user's own strata, which are design 1. The count that a
-- stratum would have at the common odds ratio is a root of (1 - odds_ratio) x² + slope x - odds_ratio shorter longer.
quadratics AS (
    SELECT margins.*, odds_ratio, odds_ratio * (shorter + longer) + n - shorter - longer AS slope
    FROM margins
    JOIN (SELECT test, odds_ratio FROM common WHERE design = 1 AND strata > 1 AND r > 0 AND s > 0) AS testable
        USING (test)
    WHERE informative AND design = 1
),
roots AS (
    SELECT *, sqrt(greatest(0, slope * slope + 4 * (1 - odds_ratio) * odds_ratio * shorter * longer)) AS root
    FROM quadratics
),
-- Of the root's two forms, the one that subtracts no nearly equal numbers.
fitted AS (
    SELECT *, CASE
        WHEN slope > 0 THEN 2 * odds_ratio * shorter * longer / (slope + root)
            ELSE (root - slope) / (2 * (1 - odds_ratio))
    END AS fit
    FROM roots
),
homogeneity AS (
    SELECT test, sum(
        (joint - fit) * (joint - fit)
        * (1 / fit + 1 / (shorter - fit) + 1 / (longer - fit) + 1 / (n - shorter - longer + fit))
    ) AS breslow_day
    FROM fitted
    GROUP BY test
)
SELECT * FROM common LEFT JOIN homogeneity USING (test)
{% endmacro %}
