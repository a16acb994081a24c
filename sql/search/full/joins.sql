-- In: a level. Out: how many sets Apriori's join would make of it.
SELECT CAST(coalesce(sum(size * (size - 1) // 2), 0) AS BIGINT) AS joins
FROM (SELECT count(*) AS size FROM {{ level }} GROUP BY parent)
