{% from "macros/faults/limits.sql" import stopped, subsets %}
-- In: the shapes of the paths. Out: a fault, if they stand for too many itemsets.
SELECT {{ stopped("total", "itemsets", goal.limit.whole, goal.remedies) }} AS fault
FROM (
    SELECT sum(paths * ({{ subsets("free", max_len and "(%s - length)" % max_len) }} - CAST(length = 0 AS INTEGER))) AS total
    FROM {{ shapes }}
)
WHERE total > {{ goal.limit.whole }}
