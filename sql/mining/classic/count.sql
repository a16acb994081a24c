-- In: the candidates that each basket holds. Out: the count of each candidate that occurs.
SELECT parent, item_{{ length }} AS item, count
FROM (SELECT candidate, CAST(sum(weight) AS BIGINT) AS count FROM {{ held }} GROUP BY candidate)
JOIN {{ candidates }} AS candidates USING (candidate)
