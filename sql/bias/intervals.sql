{# Variances from influence functions, and the intervals of every estimate. #}
{% from "statistics/chi_square.sql" import chi_square_tail %}

{% macro sums(contributions, clustered, more=(), with_moments=true) %}
-- A comparison's two averages are sum(treated) / sum(mass) and sum(base) / sum(mass).
-- In: grp, versus, weight, cluster, centre; those three; `pull`, the weight of the row's own outcome;
-- matched and among, for the matched share; inflation, for the freedom that fitting used up.
{% set summed = ["treated", "base", "mass", "pull", "matched", "among"] + more | list %}
SELECT
    grp, versus, max(centre) AS centre,
{% for name in summed %}
    sum(weight * {{ name }}) AS {{ name }},
{% endfor %}
{% if with_moments %}
{% for one, other in (("treated", "treated"), ("treated", "base"), ("base", "base"), ("treated", "mass"), ("base", "mass"), ("mass", "mass"), ("pull", "pull")) %}
    sum(weight * unit.{{ one }} * unit.{{ other }}) AS {{ one }}_{{ other }},
{% endfor %}
    sum(weight * unit.pull * unit.pull * unit.pull * unit.pull) AS fourth_powers,
    sum(weight * unit.pull * unit.pull * inflation) AS inflated
{% endif %}
{% if clustered %}
FROM (
    SELECT
        grp, versus, 1 AS weight, max(centre) AS centre,
{% for name in summed %}
        sum(each_row.weight * {{ name }}) AS {{ name }},
{% endfor %}
        sum(each_row.weight * each_row.pull * inflation) / nullif(sum(each_row.weight * each_row.pull), 0) AS inflation
    FROM {{ contributions }} AS each_row
    GROUP BY grp, versus, {{ clustered if clustered is string else "cluster" }}
) AS unit
{% else %}
FROM {{ contributions }} AS unit
{% endif %}
GROUP BY grp, versus
{% endmacro %}

{% macro sandwich(sums, is_uncorrected=false) %}
-- The sandwich variance of each difference, and of `average - ratio * base`.
-- In: sums, `is_uncorrected` if their inflation does not allow for few units.
-- Out: grp, arm, average, base, difference, variance, ratio_variance, df, matched_share.
WITH averaged AS (
    SELECT
        *,
        treated / nullif(mass, 0) AS first,
        base / nullif(mass, 0) AS second,
        (centre + first) / nullif(centre + second, 0) AS ratio,
        -- Satterthwaite: how many equal units would vary as these unequal ones do.
        pull_pull * pull_pull / nullif(fourth_powers, 0) AS units
    FROM {{ sums }}
)
SELECT
    grp,
    versus AS arm,
    centre + first AS average,
    centre + second AS base,
    first - second AS difference,
{% for name, c in (("variance", "1"), ("ratio_variance", "ratio")) %}
    CASE WHEN units > 2.5 THEN greatest(
        0,
        treated_treated - 2 * {{ c }} * treated_base + {{ c }} * {{ c }} * base_base
        - 2 * (first - {{ c }} * second) * (treated_mass - {{ c }} * base_mass)
        + (first - {{ c }} * second) ** 2 * mass_mass
    ) / mass ** 2 * inflated / pull_pull{{ " * units / (units - 1)" if is_uncorrected }} END AS {{ name }},
{% endfor %}
    CASE WHEN units > 2.5 THEN greatest(1, units - 1) END AS df,
    matched / among AS matched_share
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
        sqrt(freedom * (exp(1.959963984540054e0 ** 2 / stretch) - 1)) AS critical,
        CASE WHEN {{ has_ratio | literal }}[outcome_number] AND average >= 0 AND base > 0 THEN average / base END AS ratio
    FROM {{ differences }}
    WHERE matched_share >= {{ least_share | literal }}
),
tested AS (
    SELECT
        outcome_number, kind, grp, arm, difference, ratio,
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
        (VALUES (1, 'naive'), (2, 'total'), (3, 'direct')) AS kinds(kind_number, kind)
)
SELECT
    wanted.*,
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
