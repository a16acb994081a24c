{% from "macros/faults/limits.sql" import stopped %}
-- In: basket lists. Out: a fault, if they hold too many pairs to count, or one of them too many to keep.
SELECT {{ stopped("total", "pairs to count", goal.limit.whole, "Check `basket`. " ~ goal.remedies) }} AS fault
FROM (
    SELECT sum(pairs) AS total, max(pairs) AS widest
    FROM (SELECT len(items) * (len(items) - 1) // 2 AS pairs FROM {{ baskets }})
)
WHERE total > {{ most }} OR widest > {{ most_in_one }}
