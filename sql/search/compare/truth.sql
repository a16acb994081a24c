-- In: the lines of the itemsets known to be correlated. Out: those itemsets, as sorted text.
SELECT DISTINCT list_sort(list_distinct(list(CAST(item AS VARCHAR))), 'ASC') AS items
FROM {{ lines }}
GROUP BY {{ keys | join(", ") }}
HAVING count(DISTINCT item) > 1
