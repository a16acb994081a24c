-- In: the encoded items, and those that lead. Out: one row: the first and last leader, the lines
-- from the one onwards and after the other, and how many pairs the leaders could form.
WITH span AS (SELECT min(item) AS first, max(item) AS last FROM {{ leaders }}),
groups AS (
    SELECT count(*) FILTER (WHERE item BETWEEN first AND last) AS leaders,
        count(*) FILTER (WHERE item > last) AS others,
        sum(lines) FILTER (WHERE item >= first) AS lines,
        sum(lines) FILTER (WHERE item > last) AS later_lines
    FROM {{ items }}, span
    GROUP BY grp
)
SELECT coalesce(first, 1) AS first, coalesce(last, 0) AS last, totals.*
FROM span, (
    SELECT CAST(coalesce(sum(lines), 0) AS BIGINT) AS lines,
        CAST(coalesce(sum(later_lines), 0) AS BIGINT) AS later_lines,
        CAST(coalesce(sum(leaders * (leaders - 1) // 2 + leaders * others), 0) AS BIGINT) AS possible
    FROM groups
) AS totals
