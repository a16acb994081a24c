-- In: basket lists. Out: the transactions, one row for each basket and item.
SELECT rowid AS basket, weight, unnest(items) AS item FROM {{ baskets }}
