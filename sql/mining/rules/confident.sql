-- In: splits, and counted itemsets. Out: the confident splits. Moving another item to the right
-- can only lower the confidence, so the rest need no further look.
SELECT splits.*, known.count AS lhs_count
FROM {{ splits }} AS splits
JOIN {{ known }} AS known ON known.grp = splits.grp AND known.members = splits.lhs
WHERE CAST(splits.count AS DOUBLE) / known.count >= {{ min_confidence }}
