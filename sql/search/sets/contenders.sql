{% from "search/floor.sql" import reaches %}
-- In: itemsets with their merits. Out: those that reach the floor.
SELECT grp, members, count, corrsql_merit
FROM {{ rated }} AS rated
JOIN (SELECT grp, floor FROM {{ floors }}) AS floors USING (grp)
WHERE {{ reaches() }}
