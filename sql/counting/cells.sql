{# A rule's 2x2 table in each stratum: count, lhs_count, rhs_count and n. The stratified check, its
   tables, trends and the scoring of given rules all get theirs here. #}

{# In: `wanted`, a row for each rule and stratum, with the nodes that count its sides (joint_node, lhs_node,
   rhs_node); the same `nodes` with a row for each rule, which keep the hash tables small; and the `counts` of the
   nodes (node, stratum, count), in which 0 is not stored. Out: the wanted rows with count, lhs_count and rhs_count.

   If `both_occur`, only the tables with both sides are wanted. Such a caller starts from the counts of the right
   side, so its rows have their rhs_count already. #}
{% macro cells(wanted, nodes, counts, both_occur=false) %}
SELECT wanted.* EXCLUDE (joint_node, lhs_node, rhs_node), coalesce(joint.count, 0) AS count,
    coalesce(lhs.count, 0) AS lhs_count{{ ", coalesce(rhs.count, 0) AS rhs_count" if not both_occur }}
FROM {{ wanted }} AS wanted
{% for side in (["lhs", "joint"] if both_occur else ["lhs", "joint", "rhs"]) %}
{{ "JOIN" if both_occur and side == "lhs" else "LEFT JOIN" }} (
    SELECT * FROM {{ counts }} WHERE node IN (SELECT {{ side }}_node FROM {{ nodes }})
) AS {{ side }} ON {{ side }}.node = wanted.{{ side }}_node AND {{ side }}.stratum = wanted.stratum
{% endfor %}
{% endmacro %}
