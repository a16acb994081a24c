{% import "mining/bitmaps/bitmap.sql" as bitmap %}
-- In: one level's nodes, and the bitmaps of the level above. Out: the bitmaps of those that branch.
SELECT nodes.node, {{ bitmap.shared(planes) }}
FROM {{ nodes }} AS nodes
JOIN {{ bitmaps }} AS one ON one.node = nodes.parent
JOIN {{ bitmaps }} AS other ON other.node = nodes.sibling
WHERE NOT nodes.perfect
