-- In: a level's nodes, their parents and the related items. Out: the nodes whose last two items
-- are not related. Every other two were the last two of a node that had to survive for this one.
SELECT nodes.*
FROM {{ nodes }} AS nodes
JOIN {{ parents }} AS parents ON parents.node = nodes.parent
ANTI JOIN {{ pairs }} AS pairs ON pairs.item = parents.item AND pairs.relative = nodes.item
