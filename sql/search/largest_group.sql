-- In: rows with grp. Out: how many the largest group has.
SELECT count(*) AS rows FROM {{ rows }} GROUP BY grp ORDER BY rows DESC LIMIT 1
