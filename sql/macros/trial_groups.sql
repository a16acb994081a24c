-- In: the groups with the least counts that the exact search needs so far. Out: those in which a
-- trial would have a higher one, with that.
SELECT groups.* REPLACE (start // {{ divisor }} AS min_count)
FROM {{ groups }} AS groups
JOIN {{ starts }} AS starts USING (grp)
WHERE start // {{ divisor }} > groups.min_count
