{# Takes the screen's suspects on all the rows, by db.bias's own estimators. A suspect's number is its `grp`. #}
{% import "inference/corrections.sql" as corrections %}
{% from "bias/scan/screen.sql" import number, restating, stratum %}
{% from "inference/verdict.sql" import verdict %}
{# An effect is erased if under this share of it is left. Ranges of a quantity leave about a tenth. #}
{% set erased = 0.15 %}
{# The one-sided level of a reversal's two signs. It is lenient, since the covariate's own part must be sure as well,
   and a small study seldom has more to show. #}
{% set turning_level = 0.075 %}

{% macro rows(rows, place, treatment, outcome, covariate, cluster) %}
-- One suspect's rows, as a study numbers them.
SELECT *, CAST(exposure = 1 AS INTEGER) AS arm
FROM (
    SELECT {{ place }} AS grp, weight, {{ number(treatment) }} AS exposure, {{ number(outcome) }} AS outcome,
        {{ covariate.key }}{{ ", cluster" if cluster }}
    FROM {{ rows }}
) AS numbers
WHERE exposure IS NOT NULL AND outcome IS NOT NULL
{% endmacro %}

{% macro renumbered(pieces, pooled) %}
-- Several suspects' matching.pieces, with blocks that they do not share; or if `pooled`, with one block each.
-- A covariate has far fewer than 1,000 strata in the sample that was profiled, so a million leaves room.
{% set block = "CAST(grp AS BIGINT) * 1000000" ~ ("" if pooled else " + block") %}
SELECT
    grp, arm, cluster, {{ block }} AS block, {{ block }} AS cell, max(centre) AS centre,
{% for name in ("n", "tally", "squared_weights", "total", "squares") %}
    sum({{ name }}) AS {{ name }},
{% endfor %}
FROM {{ pieces }} AS pieces
GROUP BY 1, 2, 3, 4, 5
{% endmacro %}

{% macro spreads(rows, suspects) %}
-- Out: grp; the `scale` that makes a figure a correlation; and whether the covariate's ranges go so closely with
-- those of the treatment or the outcome that it `restates` one. In: a sample.
{% for treatment, outcome, covariate in suspects %}
SELECT
    {{ loop.index }} AS grp,
    sqrt(var_pop({{ number(treatment) }}) / nullif(var_pop({{ number(outcome) }}), 0)) AS scale,
    FALSE
{% for each in (treatment, outcome) if each.column.cuts and covariate.cuts %}
        OR coalesce(corr({{ stratum(each.column) }}, {{ stratum(covariate) }}) ** 2
            BETWEEN {{ restating }} AND 2, FALSE)
{% endfor %}
        AS restates
FROM {{ rows }}
{{ "UNION ALL" if not loop.last }}
{% endfor %}
{% endmacro %}

{% macro compared(spreads, suspects) %}
SELECT grp, {{ suspects | literal }}[grp] AS arm FROM {{ spreads }}
{% endmacro %}

{% macro paradoxes(intervals, spreads, named, tried, in_doubt, least_share, top) %}
-- Out: the result. A reversal needs only each of its two signs to be likely, at a level corrected for the triples
-- that are in doubt. An erasure needs a difference that is sure among all that were tried, and surely less than half
-- of it left.
{% set overall = corrections.bonferroni("naive_p", tried) %}
{% set turned = corrections.bonferroni("greatest(naive_p, adjusted_p) / 2", [in_doubt, 1] | max) %}
{% set is_turned = "(naive * adjusted < 0 AND %s <= %s)" % (turned, turning_level | literal) %}
{% set is_small = "abs(adjusted) < %s * abs(naive)" % erased %}
WITH figures AS (
    SELECT grp, naive.difference AS naive, total.difference AS adjusted, naive.p AS naive_p, total.p AS adjusted_p,
        greatest(sign(naive.difference) * total.low, sign(naive.difference) * total.high) AS most_left
    FROM (SELECT * FROM {{ intervals }} WHERE kind = 'naive') AS naive
    JOIN (SELECT * FROM {{ intervals }} WHERE kind = 'total') AS total USING (grp)
    WHERE total.matched_share > {{ least_share | literal }}
),
judged AS (
    SELECT *, {{ verdict(
        testable="naive_p IS NOT NULL AND adjusted_p IS NOT NULL",
        overall="%s OR %s <= %s" % (is_turned, overall, corrections.level),
        adjusted="(%s OR (naive * adjusted > 0 AND adjusted_p <= %s))" % (is_turned, corrections.level),
        same_sign="naive * adjusted > 0",
        halved="abs(adjusted) < abs(naive) / 2",
        overall_small="FALSE",
        adjusted_small="(%s AND most_left < abs(naive) / 2)" % is_small,
        surely_small="FALSE",
        may_be_nothing="naive * adjusted < %s * naive * naive" % erased,
        rules_out_overall="most_left < abs(naive) / 2",
    ) }} AS verdict
    FROM figures
    JOIN {{ spreads }} AS spreads USING (grp)
    WHERE NOT restates
),
-- A reversal is as grave as the smaller of its two figures, and an erasure as the figure erased. Each is taken over
-- the treatment's spread: for the adjusted one, what is left of that within the strata.
found AS (
    SELECT *, CASE WHEN verdict = 'reverses' THEN {{ turned }} ELSE {{ overall }} END AS p,
        round(scale * least(abs(naive), CASE WHEN verdict = 'reverses' THEN abs(adjusted) * spread_left END), 9)
            AS gravity
    FROM judged
    JOIN (VALUES
{% for row in named %}
        ({{ loop.index }}, {{ row[:2] | map("literal") | join(", ") }}
        {%- for each in row[2:] %}, CAST({{ each | literal }} AS VARCHAR)
        {%- endfor %}){{ "," if not loop.last }}
{% endfor %}
    ) AS named (grp, is_akin, spread_left, pair, treatment, value, reference, outcome, covariate, query) USING (grp)
    WHERE verdict IN ('reverses', 'vanishes')
)
SELECT treatment, value, reference, outcome, covariate, naive, adjusted, verdict, p, query
FROM found
QUALIFY row_number() OVER (
    PARTITION BY pair ORDER BY is_akin ASC, verdict ASC, gravity DESC, abs(adjusted) ASC, grp ASC
) = 1
ORDER BY is_akin ASC, verdict ASC, gravity DESC, grp ASC
{{ "LIMIT %d" % top if top }}
{% endmacro %}

{% macro nothing() %}
SELECT
{% for name in "treatment value reference outcome covariate naive adjusted verdict p query".split() %}
    CAST(NULL AS {{ "DOUBLE" if name in ("naive", "adjusted", "p") else "VARCHAR" }}) AS {{ name }},
{% endfor %}
WHERE FALSE
{% endmacro %}

{% macro outcomes(paradoxes) %}
SELECT DISTINCT outcome FROM {{ paradoxes }}
{% endmacro %}
