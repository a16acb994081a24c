-- In: basket lists. Out: each root's baskets, with equal ones merged.
SELECT -1 - grp AS parent, items, CAST(sum(weight) AS BIGINT) AS weight
FROM {{ baskets }}
GROUP BY grp, items
