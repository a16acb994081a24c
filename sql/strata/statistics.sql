{% set of_itemset, cc = false, none %}
{% from "measures/arithmetic.sql" import ratio, share %}
{# Twice the log likelihood ratio of a count that is `excess` above its mean. In sparse tables its χ²
   tail is near the exact one, where Pearson's can be a million times too small. Two laws each have
   a tail at least as heavy as the count's, so the greater deviance is taken: the binomial that has
   the same room `below` and `above` the mean, and the scaled Poisson of the same variance and skew. #}
{% macro deviance() %}
2 * greatest(
        {{ divergence("below", "excess") }} + {{ divergence("above", "-excess") }},
        CASE WHEN abs(skew * excess) < 1e-4 * variance THEN excess * excess / (2 * variance)
        ELSE {{ divergence("variance", "greatest(skew * excess, -variance)") }} / (skew * skew) END
    )
{%- endmacro %}
{% macro divergence(mean, gap) -%}
(({{ mean }} + {{ gap }}) * ln(greatest(1 + {{ gap }} / {{ mean }}, 1e-300)) - ({{ gap }}))
{%- endmacro %}
-- In: `cells`, a 2x2 table (joint, shorter, longer, n) for each test, design and stratum; a stratum that
-- lacks a side may be left out. Out: what the strata of each test and design say together.
WITH margins AS NOT MATERIALIZED (
    SELECT *, shorter > 0 AND shorter < n AND longer > 0 AND longer < n AS informative, shorter * longer / n AS expected
    FROM {{ cells }}
),
-- The moments of the joint count, which is hypergeometric, and the table's two diagonals.
moments AS (
    SELECT *, (joint * n - shorter * longer) / n AS excess,
        expected * (n - shorter) * (n - longer) / (n * greatest(n - 1, 1)) AS variance,
        (n - 2 * shorter) * (n - 2 * longer) / (n * greatest(n - 2, 1)) AS skew,
        least(shorter * longer, (n - shorter) * (n - longer)) / n AS below,
        least(shorter * (n - longer), longer * (n - shorter)) / n AS above,
        joint * (n - shorter - longer + joint) / n AS agreeing, (shorter - joint) * (longer - joint) / n AS differing,
        (n - shorter - longer + 2 * joint) / n AS agreeing_share
    FROM margins
),
-- A stratum's own deviance, with its sign, where it could be significant and is not negligible.
leans AS (
    SELECT *, CASE
        WHEN excess * excess > 3 * variance AND greatest(agreeing, differing) > {{ min_effect | literal }} * least(agreeing, differing)
        THEN sign(excess) * {{ deviance() }} ELSE 0
    END AS lean
    FROM moments
),
sums AS MATERIALIZED (
    SELECT test, design, sum(excess) AS excess, sum(variance) AS variance, sum(below) AS below, sum(above) AS above,
        {{ share("sum(skew * variance)", "sum(variance)") | trim }} AS skew,
        bool_and(least(below, above) >= 5 OR NOT informative) AS well_filled,
        sum(agreeing) AS agreeing, sum(differing) AS differing,
        sum(agreeing_share * agreeing) AS agreeing_weighted, sum(agreeing_share * differing) AS differing_weighted,
        -- A basket that holds both sides adds 1 / n to what its own stratum expects, which in thin strata
        -- is most of it. That part is taken out, and put back at its value among all the baskets.
        sum(joint) AS joint, sum(joint / n) AS own, sum((shorter * longer - joint) / n) AS coincidences,
        sum(expected) / nullif(sum(expected / n), 0) AS usual_size,
        count(CASE WHEN informative THEN 1 END) AS strata,
        count(CASE WHEN excess > 0 THEN 1 END) AS strata_positive, count(CASE WHEN excess < 0 THEN 1 END) AS strata_negative,
        greatest(max(lean), 0) AS lean_up, greatest(-min(lean), 0) AS lean_down
    FROM leans
    GROUP BY test, design
),
-- Mantel and Haenszel's odds ratio, with Robins, Breslow and Greenland's variance of its logarithm.
common AS (
    SELECT *, {{ ratio("agreeing", "differing") | trim | indent(8) }} AS odds,
        {{ share("agreeing_weighted", "2 * agreeing * agreeing") | trim }}
        + {{ share("differing_weighted + agreeing - agreeing_weighted", "2 * agreeing * differing") | trim }}
        + {{ share("differing - differing_weighted", "2 * differing * differing") | trim }} AS log_variance,
        {{ share("excess * excess", "variance") | trim }} AS mantel_haenszel,
        CASE WHEN strata > 0 THEN greatest(0, {{ deviance() }}) END AS deviance
    FROM sums
),
-- Breslow and Day: the count that a stratum would have at the common odds ratio is a root of
-- (1 - odds) x² + slope x - odds shorter longer, taken in the form that does not cancel.
quadratics AS (
    SELECT margins.*, odds, odds * (shorter + longer) + n - shorter - longer AS slope
    FROM margins
    JOIN (SELECT test, odds FROM common WHERE design = 1 AND strata > 1 AND agreeing > 0 AND differing > 0) AS testable USING (test)
    WHERE informative AND design = 1
),
roots AS (SELECT *, sqrt(greatest(0, slope * slope + 4 * (1 - odds) * odds * shorter * longer)) AS root FROM quadratics),
fitted AS (
    SELECT *, CASE WHEN slope > 0 THEN 2 * odds * shorter * longer / (slope + root) ELSE (root - slope) / (2 * (1 - odds)) END AS fit
    FROM roots
),
homogeneity AS (
    SELECT test, sum(
        (joint - fit) * (joint - fit) * (1 / fit + 1 / (shorter - fit) + 1 / (longer - fit) + 1 / (n - shorter - longer + fit))
    ) AS breslow_day
    FROM fitted
    GROUP BY test
)
SELECT * FROM common LEFT JOIN homogeneity USING (test)
