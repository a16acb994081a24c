{% from "search/floor.sql" import reaches %}
-- In: the merits of the best sets that nodes could grow into. Out: the nodes that reach the floor.
SELECT node, parent, count
FROM {{ rated }} AS rated
JOIN (SELECT grp, floor FROM {{ floors }}) AS floors USING (grp)
WHERE {{ reaches() }}
