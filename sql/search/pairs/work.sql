-- In: basket lists. Out: one row of the sizes from which a way of counting pairs is chosen.
SELECT CAST(coalesce(sum(len(items) * (len(items) - 1) // 2), 0) AS BIGINT) AS pairs,
    coalesce(max(weight), 1) > 1 AS weighted
FROM {{ baskets }}
