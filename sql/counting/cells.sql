{# A rule's 2x2 table in each stratum: count, lhs_count, rhs_count and n. The stratified check, its
   tables, trends and the scoring of given rules all get theirs here. #}

{# In: `wanted`, a row for each rule and stratum, with the nodes that count its sides (joint_node, lhs_node,
   rhs_node); and the `counts` of those nodes (node, stratum, count), in which 0 is not stored. Out: the wanted rows
   with count, lhs_count and rhs_count.

   A caller that needs only the tables in which both sides occur starts from the right side's counts, so its rows
   have their rhs_count. It passes `only_of`, the rules with their nodes, which keeps the hash tables small. #}
{% macro cells(wanted, counts, only_of=none) %}
SELECT wanted.* EXCLUDE (joint_node, lhs_node, rhs_node), coalesce(joint.count, 0) AS count,
    coalesce(lhs.count, 0) AS lhs_count{{ ", coalesce(rhs.count, 0) AS rhs_count" if not only_of }}
FROM {{ wanted }} AS wanted
{% for side in (["lhs", "joint"] if only_of else ["lhs", "joint", "rhs"]) %}
{% if not only_of %}
LEFT JOIN {{ counts }}
{% else %}
{{ "LEFT " if side == "joint" }}JOIN (SELECT * FROM {{ counts }}
    WHERE node IN (SELECT {{ side }}_node FROM {{ only_of }}))
{% endif %}
    AS {{ side }} ON {{ side }}.node = wanted.{{ side }}_node AND {{ side }}.stratum = wanted.stratum
{% endfor %}
{% endmacro %}
