-- In: the last level's nodes. Out: none of them, since none can grow.
SELECT * FROM {{ nodes }} LIMIT 0
