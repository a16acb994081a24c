-- In: the groups. Out: the lowest of their least counts.
SELECT min(min_count) AS min_count FROM {{ groups }} WHERE n > 0
