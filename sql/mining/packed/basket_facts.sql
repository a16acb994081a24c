-- In: basket lists. Out: one row of the sizes from which a strategy is chosen.
SELECT count(*) AS baskets, CAST(coalesce(sum(len(items) * (len(items) - 1) // 2), 0) AS BIGINT) AS pairs
FROM {{ baskets }}
