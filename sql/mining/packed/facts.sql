-- In: each parent's weighted baskets. Out: one row of the sizes from which a strategy is chosen.
WITH parents AS (
    SELECT count(*) AS baskets, sum(weight) AS weight, max(weight) AS heaviest,
        sum(len(items)) AS lines, sum(len(items) * (len(items) - 1) // 2) AS pairs
    FROM {{ baskets }}
    GROUP BY {{ parent }}
)
SELECT count(*) AS parents, CAST(sum(baskets) AS BIGINT) AS baskets, CAST(sum(pairs) AS BIGINT) AS pairs,
    CAST(sum(weight) AS DOUBLE) AS weight, CAST(max(heaviest) AS BIGINT) AS heaviest,
    CAST(sum(lines) AS BIGINT) AS lines, max(baskets) AS most_baskets, CAST(max(weight) AS DOUBLE) AS most_weight
FROM parents
