-- In: basket lists, and the full buckets. Out: the lists with only the items of frequent pairs.
SELECT weight, list_filter(items, lambda item: get_bit(is_paired, item) = 1) AS items
FROM {{ baskets }}, {{ full }}
