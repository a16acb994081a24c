-- In: a level of {{ length }} items, and for maximal sets the next level. Out: the level's itemsets,
-- less those that lie in one of the next.
{% set places = range(1, length + 1) %}
WITH kept AS (
    SELECT *
    FROM {{ level }} AS level
{% if longer %}
    ANTI JOIN (
{% for omitted in range(1, length + 2) %}
        {{ "UNION ALL " if not loop.first }}SELECT
{%- for place in places %} item_{{ place + (place >= omitted) }} AS item_{{ place }}{{ "," if not loop.last }}{% endfor %} FROM {{ longer }}
{% endfor %}
    ) AS subsets USING (item_{{ places | join(", item_") }})
{% endif %}
)
SELECT kept.grp, list(member) AS members, kept.count
FROM (SELECT node, grp, count, unnest([item_{{ places | join(", item_") }}]) AS item FROM kept) AS kept
JOIN {{ items }} AS items USING (item)
GROUP BY node, kept.grp, kept.count
