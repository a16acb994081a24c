{# In: a result's placed rows, their nodes, and the nodes' counts in other baskets. Out: the rows with
   their 2x2 tables there. #}
{% macro tables(rows, groups, nodes, counts, of_pairs) %}
SELECT result.*, coalesce(joint.count, 0) AS count, coalesce(lhs.count, 0) AS lhs_count,
    coalesce(rhs.count, 0) AS rhs_count, coalesce(groups.n, 0) AS n{{ ", len(corrsql_lhs) AS lhs_length, len(corrsql_rhs) AS rhs_length" if not of_pairs }}
FROM {{ rows }} AS result
LEFT JOIN {{ groups }} AS groups ON groups.grp = result.grp
LEFT JOIN {{ nodes }} AS nodes ON nodes.rule = result.corrsql_rule
{% for side in ("joint", "lhs", "rhs") %}
LEFT JOIN (SELECT node, CAST(sum(count) AS BIGINT) AS count FROM {{ counts }} GROUP BY node) AS {{ side }} ON {{ side }}.node = nodes.{{ side }}_node
{% endfor %}
{% endmacro %}

{% macro in_order(rows) %}
SELECT * EXCLUDE (corrsql_rule) FROM {{ rows }} ORDER BY corrsql_rule ASC
{% endmacro %}
