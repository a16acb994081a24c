-- In: each parent's weighted baskets. Out: the count of each parent with each item.
SELECT parent, item, CAST(sum(weight) AS BIGINT) AS count
FROM (SELECT parent, weight, unnest(items) AS item FROM {{ baskets }})
GROUP BY parent, item
HAVING count >= {{ least_count }}
