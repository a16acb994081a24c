-- In: the counts of candidates, each the union of two nodes with one parent; and those nodes.
-- Out: the frequent candidates, as children of the first of the two, numbered rarest first.
WITH frequent AS (
    SELECT counted.parent, counted.sibling, siblings.item, counted.count, parents.min_count,
        {{ "counted.count = parents.count" if carry else "FALSE" }} AS perfect,
        counted.count = siblings.count AS absorbs_sibling
    FROM {{ counted }} AS counted
    JOIN {{ nodes }} AS parents ON parents.node = counted.parent
    JOIN {{ nodes }} AS siblings ON siblings.node = counted.sibling
    WHERE counted.count >= parents.min_count AND NOT parents.perfect AND NOT siblings.perfect
)
SELECT CAST({{ last_node }} + row_number() OVER (ORDER BY count ASC) AS INTEGER) AS node,
    parent, item, count, min_count, perfect, sibling
FROM frequent
{% if only_closed %}
-- Every basket of such a parent holds an earlier item too, so nothing below it is closed.
WHERE parent NOT IN (SELECT sibling FROM frequent WHERE absorbs_sibling)
{% endif %}
