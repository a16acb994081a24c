{# What the measures of drug safety need beyond a pair's 2x2 table. #}
{% from "counting/rules.sql" import labelled, labels %}

{# In: grouped lines. Out: grp, stratum, name, count, n: each item's count in each stratum. #}
{% macro margins(lines, shape, strata) %}
WITH held AS MATERIALIZED (
    SELECT DISTINCT grp, {{ (strata + shape.keys) | join(", ") }}, item,
        {{ "weight" if shape.weighted else "1 AS weight" }} FROM {{ lines }}
),
baskets AS (SELECT DISTINCT grp, {{ (strata + shape.keys) | join(", ") }}, weight FROM held),
labels AS MATERIALIZED ({{ labels("baskets", strata, false) }})
SELECT labels.grp, stratum, item AS name, CAST(sum(weight) AS DOUBLE) AS count, CAST(n AS DOUBLE) AS n
FROM ({{ labelled("held", "labels", strata, false) }}) AS lines
JOIN labels USING (stratum)
WHERE item IS NOT NULL
GROUP BY labels.grp, stratum, item, n
{% endmacro %}

{# Out: the pairs with corrsql_expected: lhs_count * rhs_count / n, summed over the strata if there are `margins`. #}
{% macro with_expected(pairs, names, margins) %}
{% set lhs, rhs = ("lhs", "rhs") if names else ("corrsql_lhs", "corrsql_rhs") %}
{% if margins %}
WITH items AS MATERIALIZED (
    SELECT grp, stratum, {{ "member" if names else "CAST(name AS VARCHAR)" }} AS side, count, n
    FROM {{ margins }} AS margins{{ " JOIN %s AS names USING (name)" % names if names }}
),
{% set side = "%s" if names else "CAST(%s AS VARCHAR)" %}
sums AS (
    -- Decimals add up alike in any order, so equal pairs tie.
    SELECT pairs.grp, {{ lhs }}, {{ rhs }},
        CAST(sum(CAST(one.count * other.count / one.n AS DECIMAL(34, 16))) AS DOUBLE) AS expected
    FROM {{ pairs }} AS pairs
    JOIN items AS one ON one.grp = pairs.grp AND one.side = {{ side % lhs }}
    JOIN items AS other ON other.stratum = one.stratum AND other.side = {{ side % rhs }}
    GROUP BY pairs.grp, {{ lhs }}, {{ rhs }}
)
SELECT pairs.*, coalesce(sums.expected, 0e0) AS corrsql_expected
FROM {{ pairs }} AS pairs
LEFT JOIN sums ON sums.grp = pairs.grp AND sums.{{ lhs }} = pairs.{{ lhs }} AND sums.{{ rhs }} = pairs.{{ rhs }}
{% else %}
SELECT *, CAST(lhs_count AS DOUBLE) * rhs_count / greatest(n, 1) AS corrsql_expected FROM {{ pairs }}
{% endif %}
{% endmacro %}

{% macro one_sided(pairs, negative) %}
SELECT * FROM {{ pairs }} WHERE count {{ "<" if negative else ">" }} corrsql_expected
{% endmacro %}

{% macro without_thresholds(groups) %}
SELECT * REPLACE (1 AS min_count) FROM {{ groups }}
{% endmacro %}

{# Out: grp, count, expected, pairs. Pairs whose expected counts are within 2% are fitted as one. #}
{% macro bins(pairs) %}
-- A sum of decimals is the same in any order. The fit would magnify a difference in the last digit.
SELECT grp, count, CAST(sum(CAST(corrsql_expected AS DECIMAL(36, 20))) AS DOUBLE) / count(*) AS expected,
    count(*) AS pairs
FROM {{ pairs }}
WHERE corrsql_expected > 0
GROUP BY grp, count, round(50 * ln(corrsql_expected))
ORDER BY grp ASC, count ASC, expected ASC
{% endmacro %}

{# Out: all that a posterior depends on, once each. #}
{% macro cases(pairs) %}
SELECT DISTINCT grp, count, corrsql_expected AS expected FROM {{ pairs }} WHERE grp IS NOT NULL
{% endmacro %}

{% macro with_posteriors(pairs, posteriors, names) %}
SELECT pairs.*{% for name in names %},
    {{ "posteriors." ~ name if posteriors else "CAST(NULL AS DOUBLE)" }} AS corrsql_{{ name }}{% endfor %}

FROM {{ pairs }} AS pairs
{% if posteriors %}
LEFT JOIN {{ posteriors }} AS posteriors ON posteriors.grp = pairs.grp AND posteriors.count = pairs.count
    AND posteriors.expected = pairs.corrsql_expected
{% endif %}
{% endmacro %}
