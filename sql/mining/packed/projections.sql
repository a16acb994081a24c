-- In: tails, and the full buckets. Out: each item's own baskets, cut down to the partners with
-- which it may be frequent. Many become equal, and are merged.
{% set nodes = nodes if nodes is defined else none %}
WITH cut AS (
{% if full %}
    SELECT tails.* EXCLUDE (partners), list_filter(
        partners, lambda partner: get_bit(is_full, (start + partner) % {{ buckets }}) = 1
    ) AS items
    FROM {{ tails }} AS tails, {{ full }}
{% else %}
    SELECT *, partners AS items FROM {{ tails }}
{% endif %}
),
merged AS (
    SELECT {{ "parent, " if nodes }}first_item, items, CAST(sum(weight) AS BIGINT) AS weight
    -- But for the unnest, the test would move into the join, and each list be filtered twice.
    FROM (SELECT *, unnest([{{ shortest | default(1) }}]) AS shortest FROM cut)
    WHERE len(items) >= shortest
    GROUP BY ALL
)
{% if nodes %}
SELECT nodes.node AS parent, items, weight
FROM merged
JOIN {{ nodes }} AS nodes ON nodes.parent = merged.parent AND nodes.item = merged.first_item
WHERE NOT nodes.perfect
{% else %}
-- In the first level an item's node has the item's number.
SELECT first_item AS parent, items, weight FROM merged
{% endif %}
