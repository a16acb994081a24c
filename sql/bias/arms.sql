-- The treatment's values, with their rows. In: groups.
SELECT
    arm,
    coalesce(CAST(any_value(treatment) AS VARCHAR), 'NULL') AS text,
    sum(n) AS n,
    max(max(grp)) OVER () + 1 AS contexts
FROM {{ groups }}
GROUP BY arm
ORDER BY arm
