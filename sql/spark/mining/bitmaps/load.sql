-- In: one level's nodes. Out: the size of its candidates, whose words are counted and not kept.
SELECT coalesce(sum(CAST(size AS DOUBLE) * (size - 1) / 2 * {{ row_bytes }}), 0) AS bytes
FROM (SELECT count(*) AS size FROM {{ nodes }} WHERE NOT perfect GROUP BY parent)
