{% from "macros/faults/limits.sql" import stopped %}
-- In: one level's itemsets. Out: a fault, if Apriori's join would make too many sets of them.
SELECT {{ stopped("total", "joins", limit, "Raise threshold or min_count, set max_len") }} AS fault
FROM (
    SELECT sum(size * (size - 1) // 2) AS total
    FROM (SELECT count(*) AS size FROM {{ level }}{{ " WHERE len(members) < %s" % max_len if max_len }} GROUP BY grp, members[:-2])
)
WHERE total > {{ limit }} * {{ allowance }}e0
