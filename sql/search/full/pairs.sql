-- In: the tables of pairs. Out: the pairs as itemsets, with all that a measure needs.
SELECT grp, n, lhs AS item_1, rhs AS item_2, count, 2 AS length,
    ln(CAST(lhs_count AS DOUBLE) / n) + ln(CAST(rhs_count AS DOUBLE) / n) AS log_ep,
    least(lhs_count, rhs_count) AS least_count, greatest(lhs_count, rhs_count) AS greatest_count,
    lhs_count + rhs_count - count AS any_count
FROM {{ tables }}
