-- In: basket lines, and what each item is mined as. Out: each line once for each of those names.
SELECT lines.* REPLACE (coalesce(names.name, CAST(lines.item AS VARCHAR)) AS item)
FROM {{ lines }} AS lines
LEFT JOIN {{ names }} AS names ON names.item = CAST(lines.item AS VARCHAR)
