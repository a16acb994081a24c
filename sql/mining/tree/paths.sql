-- In: the prefix tree. Out: each branching node's own items, and the perfect items that it carries.
-- Its itemsets are its own items with any of the carried ones, all with the same count.
WITH RECURSIVE nodes AS (
    SELECT nodes.node, nodes.parent, nodes.count, nodes.perfect, items.member
    FROM {{ nodes }} AS nodes
    JOIN {{ items }} AS items USING (item)
),
perfect AS MATERIALIZED (
    SELECT parent AS node, {{ sets.gather("member") }} AS carried FROM nodes WHERE perfect GROUP BY parent
),
branches AS MATERIALIZED (
    SELECT node, parent, count, member, coalesce(carried, {{ sets.empty() }}) AS carried
    FROM nodes
    LEFT JOIN perfect USING (node)
    WHERE NOT nodes.perfect
),
paths AS (
    SELECT node, grp, count,
        {{ "(SELECT members FROM %s)" % required if required else sets.empty() }} AS members,
        coalesce(carried, {{ sets.empty() }}) AS carried
    FROM {{ roots }} AS roots
    LEFT JOIN perfect USING (node)
    UNION ALL
    SELECT branches.node, paths.grp, branches.count,
        {{ sets.add("paths.members", "branches.member") }},
        {{ sets.union("paths.carried", "branches.carried") }}
    FROM paths
    JOIN branches ON branches.parent = paths.node
)
SELECT * FROM paths
