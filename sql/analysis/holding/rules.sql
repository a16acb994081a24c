-- In: the items of rules, and their numbers. Out: each rule's sides, and both together, as lists.
WITH sides AS (
    SELECT rule, grp, list(item) FILTER (WHERE on_lhs) AS lhs, list(item) FILTER (WHERE NOT on_lhs) AS rhs
    FROM {{ mentions }} AS mentions
    JOIN {{ items }} AS items USING (grp, name)
    GROUP BY rule, grp
)
SELECT rule, grp, list_sort(lhs, 'ASC') AS lhs, list_sort(rhs, 'ASC') AS rhs, list_sort(list_concat(lhs, rhs), 'ASC') AS items
FROM sides
