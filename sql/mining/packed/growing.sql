-- In: one level's nodes. Out: those that have a sibling to join{{ ", for one slice of the parents" if slices > 1 }}.
SELECT node, parent, item, sibling
FROM {{ nodes }}
WHERE NOT perfect
    AND parent IN (SELECT parent FROM {{ nodes }} WHERE NOT perfect GROUP BY parent HAVING count(*) > 1)
{% if slices > 1 %}
    AND hash(parent) % {{ slices }} = {{ slice }}
{% endif %}
