{% from "macros/faults/limits.sql" import stopped, subsets %}
-- In: the families whose every union is sure to be frequent. Out: a fault, if those are too many.
SELECT {{ stopped("total", "itemsets", goal.limit.whole, goal.remedies) }} AS fault
FROM (
    SELECT sum(parents * ({{ subsets("free", deepest and "(%s - %d)" % (deepest, depth - 1)) }} - 1)) AS total
    FROM {{ families }}
)
WHERE total > {{ goal.limit.whole }}
