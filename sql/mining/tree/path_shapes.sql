-- In: paths. Out: how many there are of each length, with each number of carried items.
SELECT {{ sets.length("members") }} AS length, {{ sets.length("carried") }} AS free, count(*) AS paths
FROM {{ paths }}
GROUP BY ALL
