-- In: the floors, and some rows with their merits. Out: the floors, each raised to the merit of
-- its group's last place, where the group has rows enough.
WITH last_places AS (
    SELECT grp, max(corrsql_merit, {{ top }})[{{ top }}] AS merit FROM {{ rated }} GROUP BY grp
)
SELECT grp, n, greatest(floor, merit) AS floor
FROM {{ floors }} AS floors
LEFT JOIN last_places USING (grp)
