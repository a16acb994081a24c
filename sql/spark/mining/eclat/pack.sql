{% import "counting/words.sql" as bits %}
{% from "spark/mining/eclat/level.sql" import width %}
{% macro pack(baskets, nodes, planes, sizes, uneven) %}
-- In: one level's nodes, and their parents' projections. Out: the nodes' words.
SELECT nodes.node, words.* EXCLUDE (item)
FROM ({{ bits.pack_lists("(SELECT * FROM %s WHERE len(items) > 1)" % baskets, "parent", width=width) }}) AS words
JOIN {{ nodes }} AS nodes ON nodes.parent = {{ bits.stratum("words.chunk") }} AND nodes.item = words.item
{% endmacro %}
