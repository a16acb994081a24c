-- In: one level's nodes. Out: how many joins of two siblings they make.
WITH families AS (SELECT count(*) AS size FROM {{ nodes }} WHERE NOT perfect GROUP BY parent)
SELECT CAST(coalesce(sum(size * (size - 1) // 2), 0) AS BIGINT) AS candidates FROM families
