-- In: basket lists, and the candidates of three items. Out: the baskets, cut down to those items,
-- which are all that any longer set can hold.
WITH wanted AS (
    SELECT bitstring_agg(item, 0, {{ items }}) AS is_wanted
    FROM (SELECT unnest([item_1, item_2, item_3]) AS item FROM {{ candidates }})
),
cut AS (
    SELECT grp, weight, list_filter(items, lambda item: get_bit(is_wanted, item) = 1) AS items
    FROM {{ baskets }}, wanted
)
SELECT grp AS parent, items, CAST(sum(weight) AS BIGINT) AS weight
FROM cut
WHERE len(items) > {{ 0 if with_unions else 2 }}
GROUP BY grp, items
