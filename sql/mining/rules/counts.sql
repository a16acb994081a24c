-- In: confident splits. Out: the rules, with the counts of their 2x2 tables.
SELECT grp, lhs, rhs, count, lhs_count, rhs_count, n, lhs_length, rhs_length
FROM {{ splits }} AS splits
JOIN (SELECT grp, n FROM {{ groups }}) AS groups USING (grp)
WHERE rhs_length > 0
