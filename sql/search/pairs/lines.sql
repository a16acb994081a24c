-- In: the tally. Out: the number of lines.
SELECT CAST(coalesce(sum(lines), 0) AS BIGINT) AS lines FROM {{ tally }}
