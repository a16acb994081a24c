{% import "counting/cells.sql" as counting %}

{# In: a result's placed rows, their nodes, and the nodes' counts in other baskets. Out: the rows with
   their 2x2 tables there. #}
{% macro tables(rows, groups, nodes, counts, of_pairs) %}
WITH totals AS MATERIALIZED (
    SELECT node, 0 AS stratum, CAST(sum(count) AS BIGINT) AS count FROM {{ counts }} GROUP BY node
),
wanted AS (
    SELECT result.*, 0 AS stratum, coalesce(groups.n, 0) AS n, joint_node, lhs_node, rhs_node
    FROM {{ rows }} AS result
    LEFT JOIN {{ groups }} AS groups ON groups.grp = result.grp
    LEFT JOIN {{ nodes }} AS nodes ON nodes.rule = result.corrsql_rule
)
SELECT * EXCLUDE (stratum){{ ", len(corrsql_lhs) AS lhs_length, len(corrsql_rhs) AS rhs_length" if not of_pairs }}
FROM ({{ counting.cells("wanted", nodes, "totals") }}) AS cells
{% endmacro %}

{% macro in_order(rows) %}
SELECT * EXCLUDE (corrsql_rule) FROM {{ rows }} ORDER BY corrsql_rule ASC
{% endmacro %}
