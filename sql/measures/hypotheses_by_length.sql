-- In: the hypotheses of each group and length. Out: their totals by length, for the summary.
SELECT length, CAST(sum(tables) AS DOUBLE) AS tables, count(*) AS groups
FROM {{ hypotheses }}
GROUP BY length
ORDER BY length
