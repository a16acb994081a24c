-- In: a taxonomy of two columns. Out: a row if it gives a parent to a category that no basket
-- holds, which shows that its rows are edges, and not items with one level above them.
SELECT item
FROM {{ rows }}
WHERE item <> parents[1]
    AND item IN (SELECT parents[1] FROM {{ rows }} WHERE item <> parents[1])
    AND item NOT IN (SELECT item FROM {{ sold }})
LIMIT 1
