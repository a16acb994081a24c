-- In: the tally. Out: each item's row, with the most negative table that it could be in: it never
-- meets its group's commonest item. Where the two must meet, the table is unknown.
SELECT *, CASE WHEN lhs_count + rhs_count <= n THEN 0 END AS count
FROM (
    SELECT *, max(mentions) OVER (PARTITION BY grp) AS commonest,
        CASE WHEN on_left THEN mentions ELSE commonest END AS lhs_count,
        CASE WHEN on_left THEN commonest ELSE mentions END AS rhs_count
    FROM {{ tally }} AS tally
    JOIN {{ floors }} AS floors USING (grp),
        (VALUES (TRUE), (FALSE)) AS sides (on_left)
)
