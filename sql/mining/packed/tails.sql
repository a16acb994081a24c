-- In: basket lists. Out: each basket once for each of its items, with the items that follow it.
-- The pair of the item with a partner falls in the bucket (start + partner) % {{ buckets }}.
SELECT items[place] AS first_item, items[place + 1:] AS partners, weight,
    CAST(hash(items[place]) % {{ buckets }} AS INTEGER) AS start
FROM (SELECT items, weight, unnest(range(1, len(items))) AS place FROM {{ baskets }})
{% if leaders %}
WHERE items[place] <= {{ leaders }}
{% endif %}
