-- In: tails, and the full buckets. Out: each item's own baskets, cut down to the partners with
-- which it may be frequent. Many become equal, and are merged.
WITH cut AS (
{% if full %}
    SELECT first_item, weight, list_filter(
        partners, lambda partner: get_bit(is_full, (start + partner) % {{ buckets }}) = 1
    ) AS items
    FROM {{ tails }}, {{ full }}
{% else %}
    SELECT first_item, weight, partners AS items FROM {{ tails }}
{% endif %}
)
SELECT first_item AS parent, items, CAST(sum(weight) AS BIGINT) AS weight
FROM cut
WHERE len(items) > 0
GROUP BY first_item, items
