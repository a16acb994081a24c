{# A Spark row cannot hold a string of billions of bits, so a node's tid bitset lies in many rows of
   words, as counting/words.sql describes. Each row is joined on its own, wherever it lies. #}
{% import "counting/words.sql" as bits %}
{% from "mining/eclat/bitsets.sql" import row_bytes, turn %}
{% set width = 4 %}

{# Siblings meet chunk by chunk, so a very common parent is spread over many tasks. #}
{% macro count(join, parts) %}
{% set nodes, bitsets, _, depth, anchors, slices, slice = join %}
WITH words AS (
    SELECT bitsets.*, nodes.parent, nodes.item, {{ turn("nodes.count", "nodes.item", depth) }} AS turn
    FROM {{ bitsets }} AS bitsets
    JOIN {{ nodes }} AS nodes USING (node)
    WHERE NOT nodes.perfect
)
SELECT one.node AS parent, other.item, sum({{ bits.count(width, "one", "other") }}) AS count
FROM words AS one
JOIN words AS other ON other.parent = one.parent AND other.chunk = one.chunk AND one.turn < other.turn
WHERE one.node % {{ slices }} = {{ slice }}{{ " AND one.item <= %d" % anchors if anchors is not none }}
GROUP BY one.node, other.item
{% endmacro %}

{% macro intersect(nodes, bitsets, planes) %}
SELECT nodes.node, one.chunk{% for slot in range(width) %},
    one.word_{{ slot }} & other.word_{{ slot }} AS word_{{ slot }}{% endfor %}

FROM {{ nodes }} AS nodes
JOIN {{ bitsets }} AS one ON one.node = nodes.parent
JOIN {{ bitsets }} AS other ON other.node = nodes.sibling AND other.chunk = one.chunk
WHERE NOT nodes.perfect AND ({% for slot in range(width) %}
    {{ " OR " if slot }}one.word_{{ slot }} & other.word_{{ slot }} <> 0{% endfor %})
{% endmacro %}

{# The candidates' words are counted and not kept. #}
{% macro load(nodes, bitsets, planes) %}
SELECT coalesce(sum(CAST(size AS DOUBLE) * (size - 1) / 2 * {{ row_bytes }}), 0)
FROM (SELECT count(*) AS size FROM {{ nodes }} WHERE NOT perfect GROUP BY parent)
{% endmacro %}
