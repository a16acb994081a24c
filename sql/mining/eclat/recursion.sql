{% import "mining/eclat/bitsets.sql" as bitset %}
{% macro recursion(join, tree, look_ahead, most_bytes, most_nodes, top_heavy) %}
{% set nodes, bitsets, planes, depth, anchors, slices, slice = join %}
{% set last_node, carry, only_closed, deepest = tree.last_node, tree.carry, tree.only_closed, tree.deepest %}
-- In: one level's nodes and their bitsets. Out: the levels below. Each is the join of the
-- nodes that share a parent, counted by the bits that they share. A level whose own join would be
-- too large, or too heavy for its few nodes, is `parked`: it keeps its bitsets, and the search stops.
WITH RECURSIVE level AS (
    SELECT CAST(node AS INTEGER) AS node, CAST(nodes.parent AS INTEGER) AS parent, nodes.item, nodes.count,
        CAST(nodes.min_count AS BIGINT) AS min_count, nodes.perfect, CAST(NULL AS INTEGER) AS sibling,
        CAST({{ depth }} AS INTEGER) AS depth, CAST({{ last_node }} AS BIGINT) AS last_node,
        CAST(0 AS BIGINT) AS candidates, CAST(NULL AS BIGINT) AS clock, FALSE AS parked,
        {{ bitset.turn("nodes.count", "nodes.item", depth) }} AS turn,
        {{ bitset.columns(planes) }}
    FROM {{ bitsets }} AS bitsets
    JOIN {{ nodes }} AS nodes USING (node)
    UNION ALL (
        WITH growing AS NOT MATERIALIZED (
            SELECT * FROM level WHERE NOT perfect AND NOT parked{{ " AND depth < %s" % deepest if deepest }}
        ),
        joined AS (
            SELECT one.node AS parent, other.node AS sibling, other.item, one.min_count,
                one.count AS parent_count, other.count AS sibling_count, one.depth + 1 AS depth, one.last_node,
                {{ bitset.shared(planes) }}
            FROM growing AS one
            JOIN growing AS other ON other.parent = one.parent AND one.turn < other.turn
{% if anchors is not none %}
                AND (one.depth > 1 OR one.item <= {{ anchors }})
{% endif %}
{% if slices > 1 %}
                AND (one.depth > {{ depth }} OR one.node % {{ slices }} = {{ slice }})
{% endif %}
        ),
        {{ "counted" if only_closed else "frequent" }} AS MATERIALIZED (
            SELECT *, {{ "count = parent_count" if carry else "FALSE" }} AS perfect
            FROM {{ bitset.counted("joined", planes) }}
            WHERE count >= min_count
        ),
{% if only_closed %}
        -- Every basket of such a parent holds an earlier item too, so nothing below it is closed.
        frequent AS MATERIALIZED (
            SELECT * FROM counted WHERE parent NOT IN (SELECT sibling FROM counted WHERE count = sibling_count)
        ),
{% endif %}
        families AS (
            SELECT count(*) AS born, sum(CAST(NOT perfect AS INTEGER)) AS size,
{% if look_ahead %}
                -- Any k children that each lose a kth of their parent's slack are frequent together.
                pow(2, greatest({% for k in (8, 12, 16, 20, 26) %}
                    least({{ k }}, count(*) FILTER (WHERE {{ k }} * (parent_count - count) <= parent_count
                    - min_count)){{ ", " if not loop.last }}{% endfor %})) - 1 AS sure,
{% endif %}
                max({{ bitset.bytes(planes) }}) + {{ bitset.row_bytes }} AS bytes
            FROM frequent
            GROUP BY parent
        ),
        outlook AS (
            SELECT CAST(sum(born) AS BIGINT) AS born, CAST(sum(size * (size - 1) // 2) AS BIGINT) AS candidates,
                CAST({{ "sum(sure)" if look_ahead else 0 }} AS BIGINT) AS sure,
                sum(size * (size - 1) // 2 * bytes) AS bytes, epoch_ms(uuid_extract_timestamp(uuidv7())) AS clock
            FROM families
        )
        SELECT CAST(last_node + row_number() OVER () AS INTEGER), parent, item, count, min_count, perfect, sibling,
            depth, last_node + born, greatest(candidates, sure), clock,
            bytes > {{ most_bytes }} OR greatest(last_node + born,
                sure) > {{ most_nodes }}{{ " OR (born < %d AND bytes > %d)" % top_heavy if top_heavy }},
            {{ bitset.turn("count", "item") }}, {{ bitset.columns(planes) }}
        FROM frequent, outlook
    )
)
SELECT node, parent, item, count, min_count, perfect, sibling, depth, candidates, clock, parked,
{% for plane in range(planes) %}
    CASE WHEN parked THEN bits_{{ plane }} END AS bits_{{ plane }}{{ "," if not loop.last }}
{% endfor %}
FROM level
WHERE depth > {{ depth }}
{% endmacro %}
