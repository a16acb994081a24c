-- In: a level's nodes, and those that could be in a set that reaches the floor. Out: the latter.
SELECT * FROM {{ nodes }} SEMI JOIN {{ hopeful }} USING (node)
