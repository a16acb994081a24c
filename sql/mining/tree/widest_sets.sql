-- In: paths and their nodes. Out: each path with all that it carries, less those that a child, or
-- a sibling's child, shows at once not to be {{ kind }}. Every {{ kind }} itemset is among them.
WITH extended AS (
{% if kind == "maximal" %}
    SELECT parent AS node FROM {{ nodes }} WHERE NOT perfect
    UNION ALL
    SELECT sibling FROM {{ nodes }}
{% else %}
    SELECT siblings.node
    FROM {{ nodes }} AS children
    JOIN {{ nodes }} AS siblings ON siblings.node = children.sibling AND siblings.count = children.count
{% endif %}
)
SELECT node AS id, grp, {{ sets.tidy(sets.union("members", "carried")) }} AS members, count
FROM {{ paths }} AS paths
ANTI JOIN extended USING (node)
WHERE {{ sets.length("members") }} + {{ sets.length("carried") }} > 0
