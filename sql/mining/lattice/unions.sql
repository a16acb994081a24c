-- In: numbered itemsets with all their subsets, and the steps between them. Out: the number of
-- baskets that hold any of a set's items. By inclusion and exclusion, `count` is of the baskets that
-- lack the set's last `absent` items and hold its others.
WITH RECURSIVE lacking AS (
    SELECT id, 0 AS absent, count FROM {{ known }}
    UNION ALL
    SELECT wholes.id, wholes.absent + 1, rests.count - wholes.count
    FROM lacking AS wholes
    JOIN {{ steps }} AS steps ON steps.whole = wholes.id AND steps.later = wholes.absent
    JOIN lacking AS rests ON rests.id = steps.rest
)
SELECT known.grp, known.members, groups.n - lacking.count AS any_count
FROM lacking
JOIN {{ known }} AS known ON known.id = lacking.id AND known.length = lacking.absent
JOIN {{ groups }} AS groups ON groups.grp = known.grp
