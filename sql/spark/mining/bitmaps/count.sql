{% from "spark/mining/bitmaps/bitmap.sql" import width %}
{% from "mining/bitmaps/order.sql" import turn %}
{% from "mining/words/count.sql" import count_bits %}
-- In: one level's nodes and their words. Out: the count of each node in a slice with each later
-- sibling's item. Siblings meet chunk by chunk, so a very common parent is spread over many tasks.
WITH words AS (
    SELECT bitmaps.*, nodes.parent, nodes.item, {{ turn("nodes.count", "nodes.item", depth) }} AS turn
    FROM {{ bitmaps }} AS bitmaps
    JOIN {{ nodes }} AS nodes USING (node)
    WHERE NOT nodes.perfect
)
SELECT one.node AS parent, other.item, sum({{ count_bits(width, "one", "other") }}) AS count
FROM words AS one
JOIN words AS other ON other.parent = one.parent AND other.chunk = one.chunk AND one.turn < other.turn
WHERE one.node % {{ slices }} = {{ slice }}{{ " AND one.item <= %d" % leaders if leaders and depth == 1 }}
GROUP BY one.node, other.item
