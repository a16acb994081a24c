-- In: each parent's weighted baskets. Out: AprioriTid's table, packed: for each parent and item,
-- the baskets that hold the item, as bits. Baskets are numbered within a parent, so words are full.
WITH planes AS (
    SELECT parent, items, weight, unnest(range(CAST(floor(log2(weight + 0.5)) AS INTEGER) + 1)) AS plane
    FROM {{ baskets }}
),
numbered AS (
    SELECT parent, items, plane, row_number() OVER (PARTITION BY parent, plane) - 1 AS place
    FROM planes
    WHERE (weight >> plane) & 1 = 1
),
bits AS (
    SELECT parent, CAST(place // {{ 63 * width }} * 64 + plane AS INTEGER) AS chunk,
{% if width > 1 %}
        CAST(place // 63 % {{ width }} AS INTEGER) AS slot,
{% endif %}
        CAST(1 AS BIGINT) << (place % 63) AS bit, unnest(items) AS item
    FROM numbered
){{ "," if width > 1 }}
{% if width > 1 %}
words AS (SELECT parent, item, chunk, slot, bit_or(bit) AS word FROM bits GROUP BY ALL)
SELECT parent, item, chunk,
{% for slot in range(width) %}
    max(CASE WHEN slot = {{ slot }} THEN word ELSE 0 END) AS word_{{ slot }}{{ "," if not loop.last }}
{% endfor %}
FROM words
{% else %}
SELECT parent, item, chunk, bit_or(bit) AS word_0
FROM bits
{% endif %}
GROUP BY parent, item, chunk
