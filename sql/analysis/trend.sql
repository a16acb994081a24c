{# Rules from period to period. Periods are numbered without gaps, and weeks start on Monday. #}
{% import "counting/cells.sql" as counting %}
{% import "inference/corrections.sql" as corrections %}
{% from "inference/chi_square.sql" import chi_square_tail %}
{% set days, months = {"day": 1, "week": 7}, {"month": 1, "quarter": 3, "year": 12} %}
{% set a_monday = "CAST('1900-01-01' AS DATE)" %}

{% macro number(time, period) -%}
{% if period in days %}
CAST(floor(date_diff('day', {{ a_monday }}, CAST({{ time }} AS DATE)) / {{ days[period] }}e0) AS INTEGER)
{%- else %}
CAST(floor((12 * year({{ time }}) + month({{ time }}) - 1) / {{ months[period] }}e0) AS INTEGER)
{%- endif %}
{%- endmacro %}

{% macro first_day(number, period) -%}
{% if period in days %}
{{ a_monday }} + CAST({{ number }} * {{ days[period] }} AS INTEGER)
{%- else %}
make_date(CAST({{ number }} * {{ months[period] }} // 12 AS INTEGER),
    CAST({{ number }} * {{ months[period] }} % 12 + 1 AS INTEGER), 1)
{%- endif %}
{%- endmacro %}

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

{# Out: rule, trend_p. If the lift is constant, each period's count is that multiple of what its own margins
   lead one to expect, so a season that only sells more of an item is no change. One test looks for a steady
   drift, and one for any difference between periods; Bonferroni's correction covers both, and all the rules.

   - What is expected leaves each basket's own pair out, or thin periods would seem to have a lower lift.
   - A count's variance is taken as (count + 2 mean) / 3, with which Pearson's sum never exceeds the deviance.
   - The `dispersion` adds the noise of thin periods' margins, and the design effect of customers. #}
{% macro tests(cells, clustering) %}
WITH exposed AS (
    SELECT rule, period, count, n, (CAST(lhs_count AS DOUBLE) * rhs_count - count) / (n - 1) AS expected
    FROM {{ cells }}
    WHERE n > 1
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
        (count + 2 * lift * expected) / 3 AS variance,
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
{% macro named(rows, cells, tests, by, period) %}
SELECT {% for column in by %}result.{{ column | identifier }}, {% endfor %}result.lhs, result.rhs,
    {{ first_day("cells.period", period) }} AS period, cells.count, cells.n,
    CAST(cells.count AS DOUBLE) / nullif(cells.lhs_count, 0) AS confidence,
    CAST(cells.count AS DOUBLE) * cells.n / nullif(CAST(cells.lhs_count AS DOUBLE) * cells.rhs_count, 0) AS lift,
    coalesce(tests.trend_p, 1e0) AS trend_p
FROM {{ cells }} AS cells
JOIN {{ rows }} AS result ON result.corrsql_rule = cells.rule
LEFT JOIN {{ tests }} AS tests ON tests.rule = cells.rule
ORDER BY cells.rule ASC, cells.period ASC
{% endmacro %}
