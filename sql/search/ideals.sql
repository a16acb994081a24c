-- In: the groups. Out: for a ladder of counts, the best that a set of at most {{ length }} items can be
-- with that count: its items are never seen apart. The columns serve for pairs and for itemsets.
WITH rungs AS (
    SELECT grp, n, unnest(range(CAST(ceil(50 * ln(1 + n / 50e0)) AS BIGINT))) AS rung FROM {{ groups }}
),
ladder AS (SELECT grp, n, 1 + CAST(floor(50 * (exp(rung / 50e0) - 1)) AS BIGINT) AS count FROM rungs)
SELECT grp, n, count, count AS lhs_count, count AS rhs_count,
    count AS least_count, count AS greatest_count, count AS any_count,
    {{ length }} AS length, {{ length }} * ln(CAST(count AS DOUBLE) / n) AS log_ep
FROM ladder
WHERE count < n
