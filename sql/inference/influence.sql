{# The one variance of every adjusted effect, by its influence function, as in DoubleML.

   Each estimator (AIPW, matching, a slope) gives every row its terms of an estimating equation:

   treated_score, base_score   its terms of the average outcome under the treatment value `versus`, and under
                               the reference; an average is sum(score) / sum(tilt)
   tilt                        its weight in the population (population.sql)
   balancing_weight            the weight that its own outcome gets; only the degrees of freedom depend on it
   in_population, has_counterpart    for the share of the population that can be compared
   leverage_factor             the small-sample inflation of its squared residual, as in HC2 and HC3
   centre                      a constant that was taken off the outcome, so that no digits are lost

   A row's influence on an average is (score - average * tilt) / sum(tilt), and the variance is the sum of the
   squared influences of the independent units: rows, or clusters. #}
{% import "inference/corrections.sql" as corrections %}
{% from "inference/chi_square.sql" import chi_square_tail %}

{# In: scores, with grp, versus, weight and any `cluster` column. Out: for each comparison, the sums of the terms
   and of some `more`; and unless only the averages are wanted, the sums of the units' products. #}
{% macro sums(scores, cluster, more=(), with_products=true) %}
{% set terms = ["treated_score", "base_score", "tilt"] %}
{% set summed = terms + ["balancing_weight", "has_counterpart", "in_population"] + more | list %}
SELECT
    grp, versus, max(centre) AS centre,
{% for name in summed %}
    sum(weight * {{ name }}) AS {{ name }},
{% endfor %}
{% if with_products %}
{% for one in terms %}
{% for other in terms[loop.index0:] %}
    sum(weight * unit.{{ one }} * unit.{{ other }}) AS {{ one }}_by_{{ other }},
{% endfor %}
{% endfor %}
{% set square = "unit.balancing_weight * unit.balancing_weight" %}
    sum(weight * {{ square }}) AS weight_squares,
    sum(weight * {{ square }} * {{ square }}) AS weight_fourths,
    sum(weight * {{ square }} * leverage_factor) AS weight_squares_by_leverage
{% endif %}
{% if cluster %}
FROM (
    SELECT
        grp, versus, 1 AS weight, max(centre) AS centre,
{% for name in summed %}
        sum(each_row.weight * {{ name }}) AS {{ name }},
{% endfor %}
        sum(each_row.weight * each_row.balancing_weight * leverage_factor)
            / nullif(sum(each_row.weight * each_row.balancing_weight), 0) AS leverage_factor
    FROM {{ scores }} AS each_row
    GROUP BY grp, versus, {{ cluster }}
) AS unit
{% else %}
FROM {{ scores }} AS unit
{% endif %}
GROUP BY grp, versus
{% endmacro %}

{# The sum of the squared influences on treated_mean - `c` * base_mean, multiplied out. #}
{% macro _variance(c) -%}
greatest(
    0,
    treated_score_by_treated_score - 2 * {{ c }} * treated_score_by_base_score
    + {{ c }} * {{ c }} * base_score_by_base_score
    - 2 * (treated_mean - {{ c }} * base_mean) * (treated_score_by_tilt - {{ c }} * base_score_by_tilt)
    + (treated_mean - {{ c }} * base_mean) ** 2 * tilt_by_tilt
) / tilt ** 2 * weight_squares_by_leverage / weight_squares
{%- endmacro %}

{# In: sums. With `bessel`, the variance is multiplied by units / (units - 1) too. Out: grp, arm, average, base,
   difference; the sandwich variance of that, and of average - ratio * base; df and matched_share. #}
{% macro sandwich(sums, bessel=false) %}
WITH averaged AS (
    SELECT
        *,
        treated_score / nullif(tilt, 0) AS treated_mean,
        base_score / nullif(tilt, 0) AS base_mean,
        (centre + treated_mean) / nullif(centre + base_mean, 0) AS ratio,
        -- Satterthwaite's effective number of units, for the degrees of freedom. Two units are too few for a variance.
        CASE WHEN weight_squares ** 2 > 2.5 * weight_fourths THEN weight_squares ** 2 / weight_fourths END AS units
    FROM {{ sums }}
)
SELECT
    grp,
    versus AS arm,
    centre + treated_mean AS average,
    centre + base_mean AS base,
    treated_mean - base_mean AS difference,
{% for name, c in (("variance", "1"), ("ratio_variance", "ratio")) %}
    CASE WHEN units IS NOT NULL THEN {{ _variance(c) | indent(4) }}{{ " * units / (units - 1)" if bessel }} END
        AS {{ name }},
{% endfor %}
    units - 1 AS df,
    has_counterpart / in_population AS matched_share
FROM averaged
{% endmacro %}

{% macro nothing(rows) %}
SELECT * FROM {{ rows }} WHERE FALSE
{% endmacro %}

{% macro labelled(estimates) %}
-- Several tables of differences, or of averages, each with its outcome and its kind.
{% for number, kind, table in estimates %}
SELECT {{ number }} AS outcome_number, {{ kind | literal }} AS kind, * FROM {{ table }}
{{ "UNION ALL" if not loop.last }}
{% endfor %}
{% endmacro %}

{% macro intervals(compared, differences, has_direct, has_ratio, least_share) %}
-- Every difference from the reference, with its 95% interval, p, ratio and E-value. NULL where none
-- can be had, or it would speak for under `least_share` of its population.
-- In: compared (grp, arm), differences.
WITH scaled AS (
    -- Wallace's transformation takes Student's t to a normal score z, and can be inverted:
    -- z² = stretch · ln(1 + t² / df).
    SELECT
        *,
        CASE WHEN df IS NOT NULL THEN least(df, 1e7) END AS freedom,
        freedom * ((8 * freedom + 1) / (8 * freedom + 3)) ** 2 AS stretch,
        sqrt(freedom * (exp({{ corrections.z }} ** 2 / stretch) - 1)) AS critical,
        CASE WHEN {{ has_ratio | literal }}[outcome_number] AND average >= 0
            AND base > 0 THEN average / base END AS ratio
    FROM {{ differences }}
    WHERE matched_share >= {{ least_share | literal }}
),
tested AS (
    SELECT
        outcome_number, kind, grp, arm, base, difference, ratio,
        critical * sqrt(variance) AS margin,
        CASE
            WHEN variance > 0 THEN stretch * ln(1 + difference ** 2 / variance / freedom)
            WHEN difference <> 0 AND freedom > 0 THEN 1e16
        END AS z_squared,
        exp(least(700, critical * sqrt(ratio_variance) / average)) AS factor,
        critical * sqrt(ratio_variance) * ratio > 0 AS has_factor,
        greatest(ratio, 1 / ratio) AS larger
    FROM scaled
),
wanted AS (
    SELECT compared.grp, compared.arm, outcome_number, kind, kind_number
    FROM {{ compared }} AS compared,
        range(1, {{ has_direct | length + 1 }}) AS numbers(outcome_number),
        (VALUES (1, 'naive'), (2, 'total'), (3, 'direct'), (4, 'complete')) AS kinds(kind_number, kind)
)
SELECT
    wanted.*,
    base,
    difference,
    difference - margin AS low,
    difference + margin AS high,
    {{ chi_square_tail("z_squared", 1) }} AS p,
    CASE
        WHEN kind <> 'direct' OR {{ has_direct | literal }}[outcome_number]
        THEN least(1, coalesce(matched_share, 0))
    END AS matched_share,
    ratio,
    CASE WHEN has_factor THEN ratio / factor END AS ratio_low,
    CASE WHEN has_factor THEN ratio * factor END AS ratio_high,
    -- VanderWeele and Ding (2017).
    CASE WHEN ratio > 0 THEN larger + sqrt(larger * (larger - 1)) END AS e_value
FROM wanted
LEFT JOIN (SELECT outcome_number, kind, grp, arm, matched_share FROM {{ differences }}) AS shares
    USING (outcome_number, kind, grp, arm)
LEFT JOIN tested USING (outcome_number, kind, grp, arm)
{% endmacro %}

{# In: intervals. Out: the same, where each `total` interval also spans that of the `complete` rows. Which of the two
   is right depends on what a missing covariate means, and the data cannot tell. #}
{% macro widened(intervals) %}
SELECT own.* REPLACE (
{% for name, wider in (("low", "least"), ("high", "greatest"), ("ratio_low", "least"), ("ratio_high", "greatest")) %}
    CASE WHEN own.{{ name }} IS NOT NULL THEN {{ wider }}(own.{{ name }}, complete.{{ name }}) END AS {{ name }},
{% endfor %}
    CASE
        WHEN own.p IS NULL OR complete.p IS NULL THEN own.p
        WHEN own.difference * complete.difference < 0 THEN 1e0
        ELSE greatest(own.p, complete.p)
    END AS p
)
FROM {{ intervals }} AS own
LEFT JOIN (SELECT * FROM {{ intervals }} WHERE kind = 'complete') AS complete
    ON own.kind = 'total' AND complete.outcome_number = own.outcome_number AND complete.grp = own.grp
    AND complete.arm = own.arm
{% endmacro %}

{# In: intervals. Out: how many adjusted differences there are, and the best share of a population matched. #}
{% macro overlap(intervals) %}
SELECT count(difference) AS estimated, max(matched_share) AS most_share FROM {{ intervals }} WHERE kind = 'total'
{% endmacro %}
