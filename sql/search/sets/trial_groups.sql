-- In: the groups with the least counts that the exact search needs. Out: the groups of a trial,
-- whose least counts may be higher.
SELECT groups.* REPLACE (greatest(min_count, start // {{ divisor }}) AS min_count)
FROM {{ groups }} AS groups
LEFT JOIN {{ starts }} AS starts USING (grp)
