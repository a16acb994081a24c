{% from "macros/faults/limits.sql" import stopped, subsets %}
-- In: the moves left to one level of splits. Out: a fault, if the next level is too large; or all
-- the later ones together, where none will be dropped.
SELECT {{ stopped("total", "rules to test", limit, "Raise min_confidence, min_support or min_count, set max_len or max_rhs") }} AS fault
FROM (
    SELECT sum(splits * ({{ subsets("movable", "room" if all_are_kept else "least(room, 1)") }} - 1)) AS total
    FROM {{ moves }}
)
WHERE total > {{ limit }}
