{% from "spark/mining/bitmaps/bitmap.sql" import width %}
-- In: one level's nodes, and the words of the level above. Out: the words of those that branch.
SELECT nodes.node, one.chunk{% for slot in range(width) %}, one.word_{{ slot }} & other.word_{{ slot }} AS word_{{ slot }}{% endfor %}

FROM {{ nodes }} AS nodes
JOIN {{ bitmaps }} AS one ON one.node = nodes.parent
JOIN {{ bitmaps }} AS other ON other.node = nodes.sibling AND other.chunk = one.chunk
WHERE NOT nodes.perfect AND ({% for slot in range(width) %}{{ " OR " if slot }}one.word_{{ slot }} & other.word_{{ slot }} <> 0{% endfor %})
