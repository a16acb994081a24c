{% from "macros/faults/limits.sql" import stopped %}
-- In: the levels that one recursion grew. Out: their nodes. A macro cannot go on from a level
-- that was parked, so one that had more to grow is an error.
SELECT node, parent, item, count, min_count, perfect, sibling
FROM {{ grown }}
WHERE CASE
    WHEN parked AND candidates > 0{{ " AND depth < %s" % deepest if deepest }}
    THEN error({{ stopped("node + candidates", "candidates", goal.limit.whole, goal.remedies) }})
    ELSE TRUE
END
