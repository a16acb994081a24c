-- In: the prefix tree, and the words of one level and of the items. Out: the next level's words.
WITH nodes AS (SELECT node, parent, item FROM {{ nodes }} WHERE depth = {{ depth }}),
inherited AS (
    SELECT nodes.node, nodes.item, parents.chunk, parents.bits
    FROM {{ parents }} AS parents
    JOIN nodes ON nodes.parent = parents.node
)
SELECT inherited.node, inherited.chunk, inherited.bits & item_words.bits AS bits
FROM inherited
JOIN {{ item_words }} AS item_words ON item_words.node = inherited.item AND item_words.chunk = inherited.chunk
WHERE inherited.bits & item_words.bits <> 0
