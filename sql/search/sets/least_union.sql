-- In: itemsets. Out: the itemsets, with any_count the least that it can be.
SELECT * REPLACE (CASE WHEN length = 2 THEN any_count ELSE greatest_count END AS any_count) FROM {{ itemsets }}
