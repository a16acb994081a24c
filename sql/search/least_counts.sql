{% from "search/floor.sql" import reaches %}
-- In: the groups, their floors, and the merits of ideal sets. Out: the groups, with min_count
-- raised past the counts at which not even an ideal set reaches the floor. An ideal set's merit
-- rises to one peak as its count grows, so a failure below the peak holds for all lower counts.
WITH ideals AS (
    SELECT grp, count, corrsql_merit,
        max(corrsql_merit) OVER (PARTITION BY grp ORDER BY count DESC) AS best_above
    FROM {{ ideals }}
),
hopeless AS (
    SELECT grp, max(count) AS count
    FROM ideals
    JOIN {{ floors }} AS floors USING (grp)
    WHERE best_above > corrsql_merit + 1e-9 * abs(corrsql_merit) AND NOT {{ reaches() }}
    GROUP BY grp
)
SELECT groups.* REPLACE (greatest(min_count, hopeless.count + 1) AS min_count)
FROM {{ groups }} AS groups
LEFT JOIN hopeless USING (grp)
