-- In: the bands of each item's partners. Out: the most pairs that they make.
SELECT CAST(coalesce(sum(partners), 0) AS BIGINT) AS pairs FROM {{ bands }}
