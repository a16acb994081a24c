-- In: pairs with their merits. Out: those that reach the threshold, as itemsets.
SELECT grp, [item_1, item_2] AS members, count
FROM {{ rated }} AS rated
JOIN (SELECT grp, floor FROM {{ floors }}) AS floors USING (grp)
WHERE corrsql_merit >= floor
