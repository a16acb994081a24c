-- In: counted itemsets. Out: the itemsets, with each group's empty one, numbered in the order of
-- their names. A rule's side is such a number, which joins and sorts far faster than a set.
WITH counted AS (
    SELECT grp, members, count FROM {{ itemsets }}
    UNION ALL
    SELECT grp, {{ sets.empty() }}, n FROM {{ groups }}
)
SELECT CAST(row_number() OVER (ORDER BY {{ sets.sort_key("members") }} ASC) AS INTEGER) AS id, grp, members, count,
    CAST({{ sets.length("members") }} AS INTEGER) AS length
FROM counted
