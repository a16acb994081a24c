{# Each rule's 2x2 table in each stratum, from the support counts of its sides. #}

{# Out: the count of the empty set, whose node is -1 - grp, in each stratum. #}
{% macro totals(labels) %}
SELECT -1 - grp AS node, stratum, n AS count FROM {{ labels }}
{% endmacro %}

{# In: the nodes of rules. Out: their 2x2 tables, numbered. A rule and its mirror image have one,
   which is led by the side that is in fewer strata. #}
{% macro tests(rules, counts) %}
WITH spread AS (SELECT node, count(*) AS strata FROM {{ counts }} GROUP BY node),
turned AS (
    SELECT rules.*, (coalesce(lhs.strata, 0), lhs_node) > (coalesce(rhs.strata, 0), rhs_node) AS mirrored,
        least(coalesce(lhs.strata, 0), coalesce(rhs.strata, 0)) AS cells
    FROM {{ rules }} AS rules
    LEFT JOIN spread AS lhs ON lhs.node = rules.lhs_node
    LEFT JOIN spread AS rhs ON rhs.node = rules.rhs_node
)
SELECT CAST(min(rule) AS INTEGER) AS test, list(rule) AS rules, max(cells) AS cells,
    CASE WHEN mirrored THEN rhs_node ELSE lhs_node END AS one_node,
    CASE WHEN mirrored THEN lhs_node ELSE rhs_node END AS other_node,
    joint_node, total_node
FROM turned
GROUP BY one_node, other_node, joint_node, total_node
{% endmacro %}

{% macro total(tests) %}
SELECT CAST(coalesce(sum(cells), 0) AS BIGINT) FROM {{ tests }}
{% endmacro %}

{# In: tests, and the counts of nodes and of all baskets in each stratum. Out: each test's 2x2
   table in the strata that hold both sides. The others add nothing to any statistic. #}
{% macro cells(tests, counts, totals, slices, slice) %}
WITH tests AS (SELECT * FROM {{ tests }}{{ " WHERE test %% %d = %d" % (slices, slice) if slices > 1 }}),
led AS (
    SELECT test, other_node, joint_node, total_node, counts.stratum, counts.count AS lhs_count
    FROM {{ counts }} AS counts
    JOIN tests ON tests.one_node = counts.node
),
others AS (SELECT * FROM {{ counts }} WHERE node IN (SELECT other_node FROM tests)),
joint AS (SELECT * FROM {{ counts }} WHERE node IN (SELECT joint_node FROM tests))
SELECT test, coalesce(joint.count, 0) AS count, lhs_count, others.count AS rhs_count, totals.count AS n
FROM led
JOIN others ON others.node = led.other_node AND others.stratum = led.stratum
JOIN {{ totals }} AS totals ON totals.node = led.total_node AND totals.stratum = led.stratum
LEFT JOIN joint ON joint.node = led.joint_node AND joint.stratum = led.stratum
{% endmacro %}

{# In: tests, and the result's numbered rows. Out: each test's 2x2 table over all strata. #}
{% macro pooled(tests, rows, slices, slice) %}
SELECT test, count, lhs_count, rhs_count, n
FROM (SELECT test FROM {{ tests }}{{ " WHERE test %% %d = %d" % (slices, slice) if slices > 1 }}) AS tests
JOIN (SELECT corrsql_rule AS test, count, lhs_count, rhs_count, n FROM {{ rows }}) AS result USING (test)
{% endmacro %}

{# In: tests and their statistics. Out: the statistics of each rule. #}
{% macro by_rule(tests, statistics) %}
SELECT unnest(tests.rules) AS rule, statistics.* EXCLUDE (test)
FROM {{ statistics }} AS statistics
JOIN {{ tests }} AS tests USING (test)
{% endmacro %}

{# Out: a fault, if a basket is in two strata. The strata's columns have these `names` in the source. #}
{% macro varying_fault(baskets, keys, strata, names) %}
WITH torn AS (
    SELECT *
    FROM {{ baskets }} AS baskets
    SEMI JOIN (
        SELECT grp, {{ keys | join(", ") }} FROM {{ baskets }} GROUP BY ALL HAVING count(*) > 1 ORDER BY {{ keys | join(" ASC, ") }} ASC LIMIT 1
    ) AS first USING (grp, {{ keys | join(", ") }})
),
held AS (
{% for column in strata %}
    {{ "UNION" if not loop.first }} SELECT {{ loop.index }} AS place, concat_ws(', ', {{ keys | join(", ") }}) AS basket,
        {{ "array_to_string(%s, ', ')" % names | literal if loop.length == 1 else names[loop.index0] | literal }} AS name,
        coalesce('''' || CAST({{ column }} AS VARCHAR) || '''', 'NULL') AS value
    FROM torn
{% endfor %}
)
SELECT concat(
    'Cannot stratify by ''', name, ''', which varies within a basket: basket ''', basket, ''' has ', min(value), ' and ', max(value),
    '. Choose a column with one value a basket, or add it to `basket` if the same id is used in each.'
) AS fault
FROM held
GROUP BY place, basket, name
HAVING min(value) <> max(value)
ORDER BY place ASC
LIMIT 1
{% endmacro %}
