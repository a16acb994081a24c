-- In: the groups of a trial and of the exact search. Out: how far apart their least counts lie.
SELECT max(CAST(trial.min_count AS DOUBLE) / exact.min_count) AS ratio
FROM {{ trial }} AS trial
JOIN {{ exact }} AS exact USING (grp)
