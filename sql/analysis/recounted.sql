-- In: a result's placed rows, their nodes, and the nodes' counts in other baskets. Out: the rules'
-- 2x2 tables there.
SELECT result.corrsql_rule, coalesce(joint.count, 0) AS count, coalesce(lhs.count, 0) AS lhs_count,
    coalesce(rhs.count, 0) AS rhs_count, coalesce(groups.n, 0) AS n
FROM {{ rows }} AS result
LEFT JOIN {{ groups }} AS groups ON groups.grp = result.corrsql_grp
LEFT JOIN {{ sides }} AS sides ON sides.rule = result.corrsql_rule
{% for side in ("joint", "lhs", "rhs") %}
LEFT JOIN {{ counts }} AS {{ side }} ON {{ side }}.node = sides.{{ side }}_node
{% endfor %}
