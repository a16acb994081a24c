{% import "mining/bitmaps/bitmap.sql" as bitmap %}
{% from "mining/bitmaps/order.sql" import turn %}
-- In: one level's nodes and their bitmaps. Out: the count of each node in a slice with each later
-- sibling's item.
WITH growing AS NOT MATERIALIZED (
{% for part in range(parts) %}
    {{ "UNION ALL " if part }}SELECT node, nodes.parent, nodes.item, nodes.min_count, {{ bitmap.columns(planes) }},
        {{ turn("nodes.count", "nodes.item", depth) }} AS turn
    FROM {{ bitmaps }} AS bitmaps
    JOIN {{ nodes }} AS nodes USING (node)
    WHERE NOT nodes.perfect AND node // {{ slices }} % {{ parts }} = {{ part }}
{% endfor %}
),
joined AS (
    SELECT one.node AS parent, other.item, one.min_count, {{ bitmap.shared(planes) }}
    FROM growing AS one
    JOIN growing AS other ON other.parent = one.parent AND one.turn < other.turn
    WHERE one.node % {{ slices }} = {{ slice }}{{ " AND one.item <= %d" % leaders if leaders and depth == 1 }}
)
SELECT parent, item, count FROM {{ bitmap.counted("joined", planes) }} WHERE count >= min_count
