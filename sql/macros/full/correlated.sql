-- In: itemsets with their merits. Out: those that reach the threshold.
SELECT grp, {{ members }} AS members, count
FROM {{ rated }} AS rated
JOIN (SELECT grp, floor FROM {{ floors }}) AS floors USING (grp)
WHERE corrsql_merit >= floor
