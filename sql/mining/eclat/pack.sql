{% from "mining/tree.sql" import growing %}
{% macro pack(baskets, nodes, planes, sizes, uneven) %}
-- In: one level's nodes, and their parents' projections. Out: the tid bitset of each node that has
-- a sibling to join, as bitsets.sql describes.
WITH
{% if planes > 1 %}
-- Each digit copies a basket, so those of the parents that will not grow go first.
needed AS MATERIALIZED (SELECT * FROM {{ baskets }} AS baskets
    SEMI JOIN ({{ growing(nodes) | trim }}) AS growing USING (parent)),
{% endif %}
-- A basket with one item is in no join.
digits AS NOT MATERIALIZED (
{% for plane in range(planes) %}
    {{ "UNION ALL " if plane }}SELECT parent, items, {{ plane }} AS plane,
        (weight >> {{ 3 * plane }}){{ " & 7" if not loop.last }} AS digit
    FROM {{ "needed" if planes > 1 else baskets }} WHERE digit > 0 AND len(items) > 1
{% endfor %}
),
{% if uneven %}
lengths AS MATERIALIZED (
    SELECT parent, plane, CAST(sum(digit) AS INTEGER) AS places FROM digits GROUP BY parent, plane
),
{% endif %}
numbered AS (
    SELECT parent, items, plane,
        CAST(row_number() OVER (PARTITION BY parent{{ ', plane' if planes > 1 }}) - 1 AS INTEGER) AS place
    FROM (SELECT *, unnest(range(digit)) FROM digits)
),
held AS (
    SELECT * EXCLUDE (items), unnest(items) AS item
    FROM numbered{{ " JOIN lengths USING (parent, plane)" if sizes | length > 1 }}
),
-- The aggregate needs a constant length, so a string is made in a size that fits, and trimmed if
-- the lengths are uneven.
strings AS (
    SELECT parent, item, plane, coalesce(
{% for size in sizes %}
        bitstring_agg({{ "place" if loop.length == 1
            else "CASE WHEN places BETWEEN %d AND %d THEN place END" % (loop.previtem | default(0) + 1, size) }}, 0,
            {{ size - 1 }}){{ "," if not loop.last }}
{% endfor %}
    ) AS bits
    FROM held
    GROUP BY parent, item, plane
),
trimmed AS (
    SELECT node, plane, {{ "CAST(CAST(bits AS BLOB)[:(places + 7) // 8] AS BIT)" if uneven else "bits" }} AS bits
    FROM strings
    JOIN {{ nodes }} AS nodes USING (parent, item){{ " JOIN lengths USING (parent, plane)" if uneven }}
)
{% if planes > 1 %}
SELECT node,
{% for plane in range(planes) %}
    any_value(CASE WHEN plane = {{ plane }} THEN bits END) AS bits_{{ plane }}{{ "," if not loop.last }}
{% endfor %}
FROM trimmed
GROUP BY node
{% else %}
SELECT node, bits AS bits_0 FROM trimmed
{% endif %}
{% endmacro %}
