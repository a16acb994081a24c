{% from "search/floor.sql" import reaches %}
-- In: the items, and the merits of the best sets that they could lead. Out: the items, with
-- min_count raised past the hopeless counts. It holds for all that an item leads. An item that
-- can lead nothing stays frequent, since it may follow a rarer one.
WITH hopeless AS (
    SELECT grp, rarest, max(count) AS too_few
    FROM {{ ideals }} AS ideals
    JOIN (SELECT grp, floor FROM {{ floors }}) AS floors USING (grp)
    WHERE NOT {{ reaches() }}
    GROUP BY grp, rarest
)
SELECT items.* EXCLUDE (count, rarest) REPLACE (greatest(min_count, least(coalesce(too_few, 0) + 1, count)) AS min_count)
FROM {{ items }} AS items
LEFT JOIN hopeless USING (grp, rarest)
