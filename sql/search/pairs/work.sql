-- In: basket lists. Out: one row of the sizes from which a way of counting pairs is chosen.
SELECT CAST(coalesce(sum(len(items) * (len(items) - 1) // 2), 0) AS BIGINT) AS pairs,
    CAST(coalesce(sum(len(items)), 1) AS BIGINT) AS lines,
    coalesce(avg(weight), 1) AS mean_weight
FROM {{ baskets }}
