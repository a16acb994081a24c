-- In: itemsets. Out: those of two or more items, sorted.
SELECT grp, list_sort(members, 'ASC') AS members, count
FROM {{ itemsets }}
WHERE len(members) > 1
