{% import "mining/bitmaps/bitmap.sql" as bitmap %}
-- In: one level's nodes and their bitmaps. Out: the size of all of that level's candidates.
WITH families AS (
    SELECT count(*) AS size, max({{ bitmap.bytes(planes) }}) + {{ row_bytes }} AS bytes
    FROM {{ bitmaps }} AS bitmaps
    JOIN {{ nodes }} AS nodes USING (node)
    WHERE NOT nodes.perfect
    GROUP BY nodes.parent
)
SELECT coalesce(sum(CAST(size AS DOUBLE) * (size - 1) / 2 * bytes), 0) AS bytes FROM families
