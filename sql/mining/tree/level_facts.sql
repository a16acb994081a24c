-- In: one level's nodes. Out: how many of them have a sibling to join, and how many joins there are.
WITH families AS (
    SELECT count(*) AS size FROM {{ nodes }} WHERE NOT perfect GROUP BY parent HAVING count(*) > 1
)
SELECT CAST(coalesce(sum(size), 0) AS BIGINT) AS growing,
    CAST(coalesce(sum(size * (size - 1) // 2), 0) AS BIGINT) AS candidates
FROM families
