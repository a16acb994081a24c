-- In: basket lists. Out: each basket once for each of its items, with the items that follow it.
-- The pair of the item with a partner falls in the bucket (start + partner) % {{ buckets }}.
{% set nested = nested is defined and nested %}
SELECT {{ "parent, " if nested }}first_item, items[place + 1:] AS partners, weight,
{% if stride is defined and stride %}
    first_item * {{ stride }} AS start
{% else %}
    CAST(hash({{ "parent, " if nested }}first_item) % {{ buckets }} AS INTEGER) AS start
{% endif %}
FROM (
    SELECT *, items[place] AS first_item
    FROM (SELECT *, unnest(range(1, len(items){{ " - %d" % (shortest - 1) if shortest | default(1) > 1 }})) AS place FROM {{ baskets }})
)
{% if leaders %}
WHERE first_item <= {{ leaders }}
{% endif %}
