-- In: confident splits, and counted itemsets. Out: the rules, with the counts of their 2x2 tables.
WITH rules AS (
    SELECT grp, lhs, {{ sets.tidy("rhs") if unsorted else "rhs" }} AS rhs, count, lhs_count
    FROM {{ splits }}
    WHERE {{ sets.length("rhs") }} > 0
)
SELECT rules.*, known.count AS rhs_count, groups.n
FROM rules
JOIN {{ known }} AS known ON known.grp = rules.grp AND known.members = rules.rhs
JOIN {{ groups }} AS groups ON groups.grp = rules.grp
