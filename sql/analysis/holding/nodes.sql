-- In: sets of item numbers. Out: their prefix tree.
WITH prefixes AS (
    SELECT DISTINCT items[:depth] AS items
    FROM (SELECT items, unnest(range(1, len(items) + 1)) AS depth FROM (SELECT DISTINCT items FROM {{ sets }}))
),
nodes AS MATERIALIZED (
    SELECT CAST(CASE WHEN len(items) = 1 THEN items[1] ELSE {{ first_node }} + row_number() OVER () END AS INTEGER) AS node, items
    FROM prefixes
)
SELECT nodes.node, parents.node AS parent, nodes.items[-1] AS item, len(nodes.items) AS depth, nodes.items
FROM nodes
LEFT JOIN nodes AS parents ON parents.items = nodes.items[:-2]
