-- In: itemsets with ids. Out: each one's first item in the order of search, with each other item,
-- and the number of those as `length`.
WITH numbered AS (
    SELECT id, item, min(item) OVER (PARTITION BY id) AS first_item, count(*) OVER (PARTITION BY id) AS size
    FROM (SELECT id, grp, unnest({{ sets.members("members") }}) AS member FROM {{ itemsets }}, {{ dictionary }} AS dictionary)
    JOIN {{ items }} AS items USING (grp, member)
)
SELECT id, first_item AS parent, item, size - 1 AS length FROM numbered WHERE item > first_item OR size = 1
