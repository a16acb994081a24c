-- In: basket lists. Out: the count of each item.
SELECT item, CAST(sum(weight) AS BIGINT) AS count
FROM (SELECT weight, unnest(items) AS item FROM {{ baskets }})
GROUP BY item
