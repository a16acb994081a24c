{# Rules from period to period. #}
{% import "counting/cells.sql" as counting %}
{% import "inference/corrections.sql" as corrections %}
{% from "inference/chi_square.sql" import chi_square_tail %}
{% from "columns/periods.sql" import first_day, number %}

{# In: grouped lines with their time. Out: grp, the keys, weight, and the period of each basket's earliest. #}
{% macro baskets(lines, shape, period) %}
SELECT grp, {{ shape.keys | join(", ") }}, {{ "CAST(max(weight) AS BIGINT)" if shape.weighted else 1 }} AS weight,
    {{ number('min("time")', period) }} AS corrsql_period
FROM {{ lines }}
GROUP BY grp, {{ shape.keys | join(", ") }}
{% endmacro %}

{% macro span(baskets) %}
SELECT min(corrsql_period) AS earliest, max(corrsql_period) - min(corrsql_period) + 1 AS periods,
    CAST(coalesce(sum(weight) FILTER (WHERE corrsql_period IS NULL), 0) AS BIGINT) AS undated
FROM {{ baskets }}
{% endmacro %}

{% macro dated(baskets) %}
SELECT * FROM {{ baskets }} WHERE corrsql_period IS NOT NULL
{% endmacro %}

{# In: placed rules, their nodes, and the nodes' counts in the strata that are periods. Out: rule, period
   and the 2x2 table, for every period of the span. #}
{% macro cells(rows, nodes, counts, labels, span) %}
WITH wanted AS (
    SELECT result.corrsql_rule AS rule, periods.period, labels.stratum, coalesce(labels.n, 0) AS n,
        joint_node, lhs_node, rhs_node
    FROM {{ rows }} AS result
    CROSS JOIN (SELECT unnest(range({{ span.earliest }}, {{ span.earliest + span.periods }})) AS period) AS periods
    LEFT JOIN {{ labels }} AS labels ON labels.grp = result.grp AND labels.corrsql_period = periods.period
    LEFT JOIN {{ nodes }} AS nodes ON nodes.rule = result.corrsql_rule
)
{{ counting.cells("wanted", nodes, counts) }}
{% endmacro %}

{# Out: the lines of the baskets that have a time, with their period. #}
{% macro lines(lines, dated, keys) %}
SELECT lines.* EXCLUDE (grp), dated.corrsql_period
FROM {{ lines }} AS lines
JOIN {{ dated }} AS dated ON dated.grp = lines.grp
{% for key in keys %}
    AND dated.{{ key }} = lines.{{ key }}
{% endfor %}
{% endmacro %}

{# Out: the cells in which both sides occur, as rules of the `groups` that part the `whole` ones by period. #}
{% macro rows(rows, cells, whole, groups, by) %}
SELECT row_number() OVER (ORDER BY cells.rule ASC, cells.period ASC) AS corrsql_rule, cells.rule AS corrsql_whole,
    cells.period AS corrsql_period, groups.grp, corrsql_lhs, corrsql_rhs, count, lhs_count, rhs_count, cells.n
FROM {{ cells }} AS cells
JOIN {{ rows }} AS result ON result.corrsql_rule = cells.rule
JOIN {{ whole }} AS whole ON whole.grp = result.grp
JOIN {{ groups }} AS groups ON groups.corrsql_period = cells.period
{% for column in by %}
    AND groups.{{ column }} IS NOT DISTINCT FROM whole.{{ column }}
{% endfor %}
WHERE lhs_count > 0 AND rhs_count > 0
{% endmacro %}

{# Out: the cells, with the count that the causes make `expected`, and the variance of its log as `noise`. A third item,
   and the causes that are too thin to measure in one period, are `fixed`: they keep their overall `factors`. #}
{% macro adjusted(cells, counted, estimates, factors, fixed) %}
{% if fixed %}
WITH constants AS (
    SELECT rule, exp(sum(ln(factor))) AS factor FROM {{ factors }} WHERE cause IN {{ fixed | literal }} GROUP BY rule
)
{% endif %}
SELECT cells.*, coalesce(corrsql_expected, 0){{ " * coalesce(constants.factor, 1)" if fixed }} AS expected,
    coalesce(corrsql_noise, 0) AS noise
FROM {{ cells }} AS cells
LEFT JOIN {{ counted }} AS counted ON counted.corrsql_whole = cells.rule AND counted.corrsql_period = cells.period
LEFT JOIN {{ estimates }} AS estimates ON estimates.rule = counted.corrsql_rule
{% if fixed %}
LEFT JOIN constants ON constants.rule = cells.rule
{% endif %}
{% endmacro %}

{# Out: rule, trend_p. If the lift is constant, each period's count is that multiple of what its own margins
   lead one to expect, so a season that only sells more of an item is no change. One test looks for a steady
   drift, and one for any difference between periods; Bonferroni's correction covers both, and all the rules.

   - What is expected leaves each basket's own pair out, or thin periods would seem to have a lower lift.
   - A count's variance is taken as (count + 2 mean) / 3, with which Pearson's sum never exceeds the deviance.
   - The `dispersion` adds the noise of thin periods' margins, and the design effect of customers.
   - If the rules were `checked`, their causes say what is expected, and the noise of that adds to the variance. #}
{% macro tests(cells, clustering, checked) %}
WITH exposed AS (
    SELECT rule, period, count, n,
        {{ "expected, noise" if checked
            else "(CAST(lhs_count AS DOUBLE) * rhs_count - count) / (n - 1) AS expected, 0e0 AS noise" }}
    FROM {{ cells }}
    WHERE n > 1{{ " AND expected > 0" if checked }}
),
overall AS (
    SELECT rule, sum(count) / sum(expected) AS lift, sum(expected * period) / sum(expected) AS middle,
        sum(expected / n) / sum(expected) AS thinness
    FROM exposed
    GROUP BY rule
    HAVING sum(count) > 0 AND sum(expected) > 0
),
residuals AS (
    SELECT rule, period - middle AS distance, count - lift * expected AS excess,
        (count + 2 * lift * expected) / 3 * (1 + lift * expected * noise) AS variance,
        (1 + 2 * lift * thinness) * {{ "customers.corrsql_design_effect" if clustering else 1 }} AS dispersion
    FROM exposed
    JOIN overall USING (rule)
{% if clustering %}
    JOIN {{ clustering }} AS customers ON customers.corrsql_rule = rule
{% endif %}
    WHERE count > 0 OR expected > 0
),
statistics AS (
    SELECT rule, count(*) - 1 AS df, sum(excess * excess / variance) / max(dispersion) AS difference,
        pow(sum(excess * distance), 2) / nullif(sum(variance * distance * distance), 0) / max(dispersion) AS drift
    FROM residuals
    GROUP BY rule
    HAVING count(*) > 1
)
{% set least_p = "least(%s, %s)" % (chi_square_tail("drift", 1), chi_square_tail("difference", "df")) %}
SELECT rule, {{ corrections.bonferroni(least_p, "2 * rules") }} AS trend_p
FROM statistics, (SELECT count(DISTINCT rule) AS rules FROM {{ cells }}) AS family
{% endmacro %}

{% macro moving(tests) %}
SELECT count(*) AS rules FROM {{ tests }} WHERE trend_p <= {{ corrections.level }}
{% endmacro %}

{# Out: the trend, rule by rule. #}
{% macro named(rows, cells, tests, by, period, checked) %}
SELECT {% for column in by %}result.{{ column | identifier }}, {% endfor %}result.lhs, result.rhs,
    {{ first_day("cells.period", period) }} AS period, cells.count, cells.n,
    CAST(cells.count AS DOUBLE) / nullif(cells.lhs_count, 0) AS confidence,
    CAST(cells.count AS DOUBLE) * cells.n / nullif(CAST(cells.lhs_count AS DOUBLE) * cells.rhs_count, 0) AS lift,
    coalesce(tests.trend_p, 1e0) AS trend_p{{ ", cells.count / nullif(cells.expected, 0) AS adjusted_lift" if checked }}
FROM {{ cells }} AS cells
JOIN {{ rows }} AS result ON result.corrsql_rule = cells.rule
LEFT JOIN {{ tests }} AS tests ON tests.rule = cells.rule
ORDER BY cells.rule ASC, cells.period ASC
{% endmacro %}
