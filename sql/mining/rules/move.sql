-- In: confident splits, and the steps between itemsets. Out: each with one more item moved to the
-- right, if it is still confident. Moving another can only lower the confidence, so the rest need
-- no further look. Items move in a fixed order, so no split is made twice.
SELECT grp, count, shrunk.rest AS lhs, grown.whole AS rhs, shrunk.rest_count AS lhs_count, grown.whole_count AS rhs_count,
    lhs_length - 1 AS lhs_length, rhs_length + 1 AS rhs_length, shrunk.later AS movable
FROM {{ splits }} AS splits
JOIN {{ steps }} AS shrunk ON shrunk.whole = splits.lhs AND shrunk.later < splits.movable
-- This always finds a row, but the optimiser might take an inner join first.
LEFT JOIN {{ steps }} AS grown ON grown.rest = splits.rhs AND grown.member = shrunk.member
WHERE lhs_length > 1 AND movable > 0{{ " AND rhs_length < %s" % max_rhs if max_rhs }}
    AND CAST(count AS DOUBLE) / shrunk.rest_count >= {{ min_confidence }}
