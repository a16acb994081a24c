-- In: rules and their prefix tree. Out: the nodes that hold all of a rule's items.
SELECT node, items FROM {{ nodes }} WHERE items IN (SELECT items FROM {{ rules }})
