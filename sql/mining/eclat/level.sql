{# Eclat (Zaki, 2000), one level at a time: a candidate's tid bitset is the intersection of those of
   the two siblings that make it, and its count is the number of bits. #}
{% import "mining/eclat/bitsets.sql" as bitset %}

{# Out: the count of each node in a slice with each later sibling's item. #}
{% macro count(join, parts) %}
{% set nodes, bitsets, planes, depth, anchors, slices, slice = join %}
WITH growing AS NOT MATERIALIZED (
{% for part in range(parts) %}
    {{ "UNION ALL " if part }}SELECT node, nodes.parent, nodes.item, nodes.min_count, {{ bitset.columns(planes) }},
        {{ bitset.turn("nodes.count", "nodes.item", depth) }} AS turn
    FROM {{ bitsets }} AS bitsets
    JOIN {{ nodes }} AS nodes USING (node)
    WHERE NOT nodes.perfect AND node // {{ slices }} % {{ parts }} = {{ part }}
{% endfor %}
),
joined AS (
    SELECT one.node AS parent, other.item, one.min_count, {{ bitset.shared(planes) }}
    FROM growing AS one
    JOIN growing AS other ON other.parent = one.parent AND one.turn < other.turn
    WHERE one.node % {{ slices }} = {{ slice }}{{ " AND one.item <= %d" % anchors if anchors is not none }}
)
SELECT parent, item, count FROM {{ bitset.counted("joined", planes) }} WHERE count >= min_count
{% endmacro %}

{# In: a level's nodes, and the bitsets of the level above. Out: the bitsets of those that branch. #}
{% macro intersect(nodes, bitsets, planes) %}
SELECT nodes.node, {{ bitset.shared(planes) }}
FROM {{ nodes }} AS nodes
JOIN {{ bitsets }} AS one ON one.node = nodes.parent
JOIN {{ bitsets }} AS other ON other.node = nodes.sibling
WHERE NOT nodes.perfect
{% endmacro %}

{# Out: the bytes of all the level's candidates. #}
{% macro load(nodes, bitsets, planes) %}
WITH families AS (
    SELECT count(*) AS size, max({{ bitset.bytes(planes) }}) + {{ bitset.row_bytes }} AS bytes
    FROM {{ bitsets }} AS bitsets
    JOIN {{ nodes }} AS nodes USING (node)
    WHERE NOT nodes.perfect
    GROUP BY nodes.parent
)
SELECT coalesce(sum(CAST(size AS DOUBLE) * (size - 1) / 2 * bytes), 0) FROM families
{% endmacro %}

{# In: basket lists. Out: the same, each with its group's root as its `parent`. #}
{% macro of_roots(baskets) %}
SELECT -1 - grp AS parent, items, weight FROM {{ baskets }}
{% endmacro %}

{# In: the first level. Out: for each group, its least support, and its items' supports in their order. #}
{% macro supports(nodes, roots) %}
SELECT max(CAST(roots.min_count AS DOUBLE) / roots.count) AS least,
    list(CAST(nodes.count AS DOUBLE) / roots.count ORDER BY item ASC) AS supports
FROM {{ nodes }} AS nodes
JOIN {{ roots }} AS roots ON roots.node = nodes.parent
WHERE NOT perfect
GROUP BY roots.node
{% endmacro %}

{# Out: the pairs in the baskets. Those of a single one must be held together, and weigh the more. #}
{% macro pair_load(baskets) %}
SELECT greatest(sum(pairs), 50 * max(pairs))
FROM (SELECT len(items) * (len(items) - 1) // 2 AS pairs FROM {{ baskets }})
{% endmacro %}

{# Out: the levels that recursion.sql has `grown`. #}
{% macro grown_levels(grown) %}
SELECT depth, count(*) AS survivors, max(candidates) AS candidates, max(clock) AS clock, bool_or(parked) AS parked
FROM {{ grown }}
GROUP BY depth
ORDER BY depth ASC
{% endmacro %}
