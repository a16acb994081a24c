-- In: child-parent edges. Out: each way from an item up to a root, or round a circle once.
WITH RECURSIVE edges AS (SELECT item AS child, parents[1] AS parent FROM {{ rows }} WHERE parents[1] IS NOT NULL),
categories AS (SELECT DISTINCT parent FROM edges),
steps AS (SELECT * FROM edges WHERE child <> parent),
paths AS (
    SELECT child AS item, [parent] AS parents, FALSE AS circular
    FROM edges
    WHERE child NOT IN (SELECT parent FROM categories)
    UNION ALL
    -- An item that is named like a category belongs to it, and is still counted apart from it.
    SELECT item, [item], FALSE FROM {{ sold }} WHERE item IN (SELECT parent FROM categories)
    UNION ALL
    SELECT item, list_append(parents, parent), list_contains(parents, parent)
    FROM paths
    JOIN steps ON steps.child = parents[-1]
    WHERE NOT circular
)
SELECT * FROM paths WHERE circular OR parents[-1] NOT IN (SELECT child FROM steps)
