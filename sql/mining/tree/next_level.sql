-- In: the counts of nodes with further items, and those nodes' level. Out: the next level: the
-- frequent ones whose further item is that of a sibling.
WITH frequent AS (
    SELECT counted.parent, counted.item, counted.count, parents.min_count, siblings.node AS sibling,
        {{ "counted.count = parents.count" if carry else "FALSE" }} AS perfect,
        counted.count = siblings.count AS absorbs_sibling
    FROM {{ counted }} AS counted
    JOIN {{ nodes }} AS parents ON parents.node = counted.parent
    JOIN {{ nodes }} AS siblings ON siblings.parent = parents.parent AND siblings.item = counted.item
    WHERE counted.count >= parents.min_count AND NOT parents.perfect AND NOT siblings.perfect
)
SELECT CAST({{ last_node }} + row_number() OVER () AS INTEGER) AS node,
    parent, item, count, min_count, perfect, sibling
FROM frequent
{% if only_closed %}
-- Every basket of such a parent holds an earlier item too, so nothing below it is closed.
WHERE parent NOT IN (SELECT sibling FROM frequent WHERE absorbs_sibling)
{% endif %}
