{% from "macros/faults/limits.sql" import stopped %}
-- In: the pairs that will be joined. Out: a fault, if their joins are too many.
SELECT {{ stopped("total", "candidates", goal.limit.whole, goal.remedies) }} AS fault
FROM (SELECT sum(length) // 2 AS total FROM {{ growing }})
WHERE total > {{ most }}
