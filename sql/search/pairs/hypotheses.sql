{% from "mining/rules/allowed.sql" import exclusive_column, sides %}
-- In: the tally of every item. Out: for each group, how many pairs could have been found.
WITH items AS (
    SELECT grp,
        {{ sides(left, right) }},
        {{ exclusive_column(exclusive) }}
    FROM {{ tally }}
),
-- Each group as a whole, and then each of its columns whose values cannot pair with each other.
pools AS (
    SELECT grp, CASE WHEN grouping(exclusive) = 1 THEN 1 WHEN exclusive IS NULL THEN 0 ELSE -1 END AS sign,
        count(*) FILTER (WHERE on_lhs) AS lefts,
        count(*) FILTER (WHERE on_rhs) AS rights,
        count(*) FILTER (WHERE on_lhs AND on_rhs) AS either
    FROM items
    GROUP BY GROUPING SETS ((grp), (grp, exclusive))
)
SELECT grp, 2 AS length, 1 AS share_of_alpha,
    CAST(sum(sign * (lefts * rights - either * (either + 1) // 2)) AS DOUBLE) AS tables
FROM pools
GROUP BY grp
