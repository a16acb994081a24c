-- In: basket lists. Out: the count of each two items that meet often enough.
-- A pair is counted under its place in a triangle whose rows are its first items, last first.
WITH tails AS (
    SELECT items[place] AS first_item, items[place + 1:] AS partners, weight
    FROM (SELECT items, weight, unnest(range(1, len(items))) AS place FROM {{ baskets }})
{% if leaders %}
    WHERE items[place] <= {{ leaders }}
{% endif %}
),
pairs AS (
    SELECT ({{ items }} - first_item) * CAST({{ items - 1 }} - first_item AS BIGINT) // 2 + {{ items }} AS row_end,
        weight, unnest(partners) AS partner
    FROM tails
),
counted AS (
{% if places %}
    -- The remainder changes nothing, but shows DuckDB that the places fit in an array.
    SELECT CAST(row_end - partner AS UINTEGER) % CAST({{ places }} AS UINTEGER) AS place,
{% else %}
    SELECT row_end - partner AS place,
{% endif %}
        {{ "CAST(sum(weight) AS BIGINT)" if weighted else "count(*)" }} AS count
    FROM pairs
    GROUP BY place
    HAVING count >= {{ least_count }}
),
placed AS (SELECT *, CAST(floor((1 + sqrt(1 + 8e0 * place)) / 2) AS BIGINT) AS row FROM counted)
SELECT CAST({{ items }} - row AS INTEGER) AS first_item,
    CAST({{ items }} - (place - row * (row - 1) // 2) AS INTEGER) AS second_item,
    count
FROM placed
