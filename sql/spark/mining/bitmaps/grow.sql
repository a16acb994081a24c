{% from "mining/bitmaps/bitmap.sql" import width %}
{% from "mining/packed/words.sql" import count_bits %}
-- In: one level's nodes and their words. Out: the next level, parked: a row with no chunk for each
-- node, and the words of those that may grow. Siblings meet chunk by chunk, so a very common
-- parent is spread over many tasks.
WITH words AS (
    SELECT nodes.parent, bitmaps.node, bitmaps.chunk, bitmaps.word_{{ range(width) | join(", bitmaps.word_") }},
        -- Rarer siblings lead, which keeps families small. Level one is in that order already.
        {{ "nodes.item" if depth == 1 else "(least(nodes.count, 2000000000) << 31) + nodes.item" }} AS turn
    FROM {{ bitmaps }} AS bitmaps
    JOIN {{ nodes }} AS nodes USING (node)
    WHERE NOT nodes.perfect AND bitmaps.chunk IS NOT NULL
),
counted AS (
    SELECT one.node AS parent, other.node AS sibling, sum({{ count_bits(width, "one", "other") }}) AS count
    FROM words AS one
    JOIN words AS other ON other.parent = one.parent AND other.chunk = one.chunk AND one.turn < other.turn
    WHERE one.node % {{ slices }} = {{ slice }}{{ " AND one.turn <= %d" % leaders if leaders and depth == 1 }}
    GROUP BY one.node, other.node
),
frequent AS (
    SELECT counted.*, siblings.item, parents.min_count, siblings.count AS sibling_count,
        {{ "counted.count = parents.count" if carry else "FALSE" }} AS perfect
    FROM counted
    JOIN {{ nodes }} AS parents ON parents.node = counted.parent
    JOIN {{ nodes }} AS siblings ON siblings.node = counted.sibling
    WHERE counted.count >= parents.min_count
),
born AS MATERIALIZED (
    SELECT CAST({{ last_node }} + row_number() OVER () AS INTEGER) AS node, parent, item, count, min_count, perfect, sibling
    FROM frequent
{% if only_closed %}
    -- Every basket of such a parent holds an earlier item too, so nothing below it is closed.
    ANTI JOIN (SELECT sibling AS parent FROM frequent WHERE count = sibling_count) AS absorbed USING (parent)
{% endif %}
)
SELECT *, CAST(NULL AS INTEGER) AS chunk{% for slot in range(width) %}, CAST(NULL AS BIGINT) AS word_{{ slot }}{% endfor %}

FROM born
{% if not deepest or depth + 1 < deepest %}
UNION ALL
SELECT born.*, one.chunk{% for slot in range(width) %}, one.word_{{ slot }} & other.word_{{ slot }}{% endfor %}

FROM born
JOIN {{ bitmaps }} AS one ON one.node = born.parent
JOIN {{ bitmaps }} AS other ON other.node = born.sibling AND other.chunk = one.chunk
WHERE NOT born.perfect AND ({% for slot in range(width) %}{{ " OR " if slot }}one.word_{{ slot }} & other.word_{{ slot }} <> 0{% endfor %})
{% endif %}
