-- In: counted candidates with their merits. Out: those that reach the threshold.
SELECT node, parent, FALSE AS perfect, grp, count, item_{{ range(1, length + 1) | join(", item_") }}
FROM {{ rated }} AS rated
JOIN (SELECT grp, floor FROM {{ floors }}) AS floors USING (grp)
WHERE corrsql_merit >= floor
