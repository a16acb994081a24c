-- In: several levels' nodes. Out: each level's size, and when it was finished.
SELECT depth, count(*) AS survivors, max(candidates) AS candidates, max(clock) AS clock, bool_or(parked) AS parked
FROM {{ grown }}
GROUP BY depth
ORDER BY depth ASC
