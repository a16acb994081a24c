{# A rule's 2x2 table in each stratum: count, lhs_count, rhs_count and n. The stratified check, its
   tables, trends and the scoring of given rules all get theirs here. #}

{# In: `wanted`, a row for each rule and stratum, with n and the nodes that count its sides
   (joint_node, lhs_node, rhs_node); and the `counts` of those nodes (node, stratum, count), in which
   0 is not stored. Out: the wanted rows with their counts. #}
{% macro cells(wanted, counts, has_rhs_count=false) %}
SELECT wanted.* EXCLUDE (joint_node, lhs_node, rhs_node), coalesce(joint.count, 0) AS count,
    coalesce(lhs.count, 0) AS lhs_count{{ ", coalesce(rhs.count, 0) AS rhs_count" if not has_rhs_count }}
FROM {{ wanted }} AS wanted
{% for side in ("joint", "lhs", "rhs") if side != "rhs" or not has_rhs_count %}
LEFT JOIN {{ counts }} AS {{ side }} ON {{ side }}.node = wanted.{{ side }}_node AND {{ side }}.stratum = wanted.stratum
{% endfor %}
{% endmacro %}
