{# The report's tables, and the rows that its prose is made from. #}
{% import "inference/corrections.sql" as corrections %}
{% from "inference/verdict.sql" import is_small, verdict %}
{% from "bias/macros.sql" import context_columns, context_text, contexts, group_of, tally %}

{% macro compared(groups, reference) %}
-- The groups that are compared with a reference. With none, one for each context.
SELECT DISTINCT grp, {{ "0 AS " if reference is none }}arm FROM {{ groups }}
{{ "WHERE arm <> %d" % reference if reference is not none }}
{% endmacro %}

{% macro averages(groups, context, treatment, outcomes, levels, least_share) %}
-- The query's averages: as they are, with the covariates held level, and with the mediators too.
-- In: groups, levels. A trend has no treatment, and its slopes stand for the averages.
SELECT
    {{ context_columns(context) }}{{ "groups.treatment AS %s," % treatment | identifier if treatment }}
    {{ outcomes | literal }}[numbers.outcome_number] AS outcome,
    naive.average AS naive,
{% for kind in ("total", "direct") %}
    CASE WHEN {{ kind }}.matched_share >= {{ least_share | literal }} THEN {{ kind }}.average END AS {{ kind }},
{% endfor %}
    CASE WHEN naive.grp IS NOT NULL THEN least(1, coalesce(total.matched_share, 0)) END AS matched_share,
    total.effective_n
FROM {{ groups if treatment else "(SELECT *, 0 AS arm FROM %s)" % contexts(groups) }} AS groups
CROSS JOIN range(1, {{ outcomes | length + 1 }}) AS numbers(outcome_number)
{% for kind in ("naive", "total", "direct") %}
LEFT JOIN {{ levels }} AS {{ kind }}
    ON {{ kind }}.kind = '{{ kind }}' AND {{ kind }}.outcome_number = numbers.outcome_number
    AND {{ kind }}.grp = groups.grp AND {{ kind }}.arm = groups.arm
{% endfor %}
ORDER BY groups.grp, numbers.outcome_number, groups.arm
{% endmacro %}

{% macro sizes(groups, outcomes, most) %}
-- The rows behind each of the first averages, in their order.
SELECT groups.tally AS n
FROM {{ groups }} AS groups
CROSS JOIN range(1, {{ outcomes | length + 1 }}) AS numbers(outcome_number)
ORDER BY groups.grp, numbers.outcome_number, groups.arm
LIMIT {{ most }}
{% endmacro %}

{% macro effects(groups, context, treatment, outcomes, intervals) %}
-- The differences from the reference, by name. In: groups, intervals.
SELECT
    {{ context_columns(context) }}{{ "groups.treatment AS %s," % treatment | identifier if treatment }}
    {{ outcomes | literal }}[effects.outcome_number] AS outcome,
{% for name in "kind difference low high p matched_share ratio ratio_low ratio_high e_value".split() %}
    effects.{{ name }},
{% endfor %}
FROM {{ intervals }} AS effects
JOIN {{ groups ~ " AS groups USING (grp, arm)" if treatment else contexts(groups) ~ " USING (grp)" }}
WHERE effects.kind <> 'complete'
ORDER BY effects.grp, effects.outcome_number, effects.arm, effects.kind_number
{% endmacro %}

{# Whether an outcome of 0 and 1 has a negligible odds ratio, for some difference from `low` to `high`.
   Other outcomes have no scale on which to call a difference small. #}
{% macro _is_small(kind, low, high, are_shares, min_effect) %}
{% macro odds_ratio(difference) %}
{% set share = "least(greatest(%s.base + %s.%s, 0), 1)" % (kind, kind, difference) %}
{{ share }} * (1 - {{ kind }}.base) / greatest((1 - {{ share }}) * {{ kind }}.base, 1e-300)
{%- endmacro %}
({{ are_shares | literal }}[outcome_number] AND {{ is_small(odds_ratio(low), odds_ratio(high), min_effect) }})
{%- endmacro %}

{% macro comparisons(groups, context, intervals, confounded, least_share, most, are_shares, min_effect) %}
-- For the report's prose: the first few comparisons with the reference, those that adjusting
-- overturns first, and how many of them all it overturns. In: groups, intervals.
WITH compared AS (
    SELECT
        grp, arm, outcome_number,
{% for kind in ("naive", "total", "direct", "complete") %}
        {{ kind }}.difference AS {{ kind }},
        {{ kind }}.low AS {{ kind }}_low,
        {{ kind }}.high AS {{ kind }}_high,
        {{ kind }}.matched_share AS {{ kind }}_share,
{% endfor %}
        total.ratio, total.ratio_low, total.ratio_high, total.e_value,
{% set small = are_shares, min_effect %}
        {{ verdict(
            testable="total.p IS NOT NULL AND naive.p IS NOT NULL",
            overall="naive.p <= " ~ corrections.level,
            adjusted="total.p <= " ~ corrections.level,
            same_sign="total.difference * naive.difference >= 0",
            halved="abs(total.difference) < abs(naive.difference) / 2",
            overall_small=_is_small("naive", "difference", "difference", *small),
            adjusted_small=_is_small("total", "difference", "difference", *small),
            surely_small="FALSE",
            may_be_nothing="total.p > " ~ corrections.level,
            rules_out_overall="naive.difference NOT BETWEEN total.low AND total.high",
        ) }} AS verdict
    FROM (FROM {{ intervals }} WHERE kind = 'naive') AS naive
    JOIN (FROM {{ intervals }} WHERE kind = 'total') AS total USING (grp, arm, outcome_number)
    JOIN (FROM {{ intervals }} WHERE kind = 'direct') AS direct USING (grp, arm, outcome_number)
    JOIN (FROM {{ intervals }} WHERE kind = 'complete') AS complete USING (grp, arm, outcome_number)
),
gravest AS (
    SELECT
        *,
        count(*) OVER () AS comparisons,
        count(total) OVER () AS estimated,
        count(*) FILTER (total IS NULL AND naive IS NOT NULL) OVER () AS unmatched,
        count(*) FILTER (total IS NOT NULL AND total_share <= {{ least_share }}) OVER () AS thin,
        [
{% for name in confounded %}
            count(*) FILTER (verdict = {{ name | literal }}) OVER (),
{% endfor %}
        ] AS tally
    FROM compared
    ORDER BY list_position({{ confounded | literal }}, verdict) NULLS LAST, grp, outcome_number, arm
    LIMIT {{ most }}
)
SELECT gravest.*, {{ context_text(context) }} AS context
FROM gravest
JOIN {{ contexts(groups) }} USING (grp)
ORDER BY grp, outcome_number, arm
{% endmacro %}

{% macro thinnest(groups, context, levels) %}
-- For the report's prose: the adjusted average that rests on the smallest part of its group's
-- rows, and how well all the treatment values match at once. In: groups, levels.
SELECT
    groups.arm,
    {{ context_text(context) }} AS context,
    groups.tally AS n,
    adjusted.effective_n,
    min(CASE WHEN adjusted.average IS NULL THEN 0 ELSE adjusted.matched_share END) OVER () AS least_share
FROM {{ groups }} AS groups
LEFT JOIN {{ levels }} AS adjusted
    ON adjusted.kind = 'total' AND groups.grp = adjusted.grp AND groups.arm = adjusted.arm
ORDER BY adjusted.effective_n / groups.tally NULLS LAST, groups.grp, groups.arm
LIMIT 1
{% endmacro %}

{% macro within(rows, covariate, outcome, grp, arm, reference, surveyed) %}
-- One comparison within each group of a covariate. In: numbered rows.
SELECT
    place, max(value) AS value,
{% for name, number in (("treated", arm), ("base", reference)) %}
    CAST(coalesce(sum(weight) FILTER (arm = {{ number }}), 0) AS DOUBLE) AS {{ name }}_n,
    coalesce(sum({{ tally(surveyed) }}) FILTER (arm = {{ number }}), 0) AS {{ name }}_rows,
    sum(weight * {{ outcome }}) FILTER (arm = {{ number }}) / sum(weight) FILTER (arm = {{ number }}) AS {{ name }},
{% endfor %}
FROM (SELECT grp, arm, weight, {{ outcome }}, {{ group_of(covariate) }} FROM {{ rows }})
WHERE grp = {{ grp }} AND arm IN ({{ arm }}, {{ reference }}) AND {{ outcome }} IS NOT NULL
GROUP BY place
ORDER BY place
{% endmacro %}

{% macro slopes(rows, covariate, outcome, grp) %}
-- A trend within each group of a covariate. In: numbered rows.
WITH points AS (
    SELECT weight, exposure, {{ outcome }} AS outcome, {{ group_of(covariate) }}
    FROM {{ rows }}
    WHERE grp = {{ grp }} AND {{ outcome }} IS NOT NULL
),
means AS (
    SELECT
        place, max(value) AS name, CAST(sum(weight) AS DOUBLE) AS n, min(exposure) AS low, max(exposure) AS high,
        sum(weight * exposure) / sum(weight) AS x, sum(weight * outcome) / sum(weight) AS y
    FROM points
    GROUP BY place
)
SELECT
    means.place, name AS value, n, low, high, x, y,
    CASE WHEN high > low THEN
        sum(weight * (exposure - x) * (outcome - y)) / sum(weight * (exposure - x) * (exposure - x))
    END AS slope
FROM points
JOIN means ON means.place IS NOT DISTINCT FROM points.place
GROUP BY means.place, name, n, low, high, x, y
ORDER BY means.place
{% endmacro %}

{% macro scatter(rows, covariate, outcome, grp, steps) %}
-- The rows of a trend, counted on a grid, so that a chart is small and has no exact value.
WITH points AS (
    SELECT weight, exposure AS x, {{ outcome }} AS y, {{ group_of(covariate) }}
    FROM {{ rows }}
    WHERE grp = {{ grp }} AND {{ outcome }} IS NOT NULL
),
grid AS (
    SELECT {% for axis in "xy" %}greatest(max({{ axis }}) - min({{ axis }}), 1e-9) / {{ steps }} AS {{ axis }}_step,
    {% endfor %}
    FROM points
)
SELECT place, value, round(x / x_step) * x_step AS x, round(y / y_step) * y_step AS y, CAST(sum(weight) AS DOUBLE) AS n
FROM points, grid
GROUP BY 1, 2, 3, 4
ORDER BY 1, 3, 4
{% endmacro %}
