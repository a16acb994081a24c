-- In: basket lists, and the leaders. Out: each basket once for each leader in it, with the items
-- that follow. A pair's place is row_end - partner, in a triangle with a row for each leader,
-- the last first, from which the {{ offset }} places of later items are cut off.
WITH rows AS (
    SELECT item,
        CAST(({{ items }} - item) * CAST({{ items - 1 }} - item AS BIGINT) // 2 + {{ items - offset }} AS {{ "INTEGER" if narrow else "BIGINT" }}) AS row_end
    FROM {{ leaders }}
)
SELECT row_end, items[position + 1:] AS partners, weight
FROM (SELECT items, weight, unnest(range(1, len(items))) AS position FROM {{ baskets }})
JOIN rows ON rows.item = items[position]
