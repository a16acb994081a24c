{# Mining across the levels of a taxonomy (Srikant and Agrawal, 1995). `related` has a row (name,
   relative) for each item and ancestor, both ways round. No itemset holds two such. #}

{# In: lines, and what each item is mined as. Out: each line once for each of those names. #}
{% macro extended_lines(lines, names) %}
SELECT lines.* REPLACE (coalesce(names.name, CAST(lines.item AS VARCHAR)) AS item)
FROM {{ lines }} AS lines
LEFT JOIN {{ names }} AS names ON names.item = CAST(lines.item AS VARCHAR)
{% endmacro %}

{# Out: item, relative, by their numbers. #}
{% macro related_items(related, items) %}
SELECT one.item, other.item AS relative
FROM {{ related }} AS related
JOIN {{ items }} AS one ON one.name = related.name
JOIN {{ items }} AS other ON other.name = related.relative AND other.grp = one.grp
{% endmacro %}

{# Out: a level's nodes whose last two items are not related. Every other two were the last two of
   a node that had to survive for this one. #}
{% macro unrelated_nodes(nodes, parents, pairs) %}
SELECT nodes.*
FROM {{ nodes }} AS nodes
JOIN {{ parents }} AS parents ON parents.node = nodes.parent
ANTI JOIN {{ pairs }} AS pairs ON pairs.item = parents.item AND pairs.relative = nodes.item
{% endmacro %}

{# Out: the names that are related to none of those required. #}
{% macro unrelated_names(frequencies, related, required) %}
SELECT DISTINCT name
FROM {{ frequencies }}
WHERE name NOT IN (SELECT relative FROM {{ related }} WHERE name IN (SELECT name FROM {{ required }}))
{% endmacro %}

{% macro required_fault(related, required) %}
SELECT concat(
    'No itemset holds both ''', name, ''' and ''', relative,
        ''', since one is the other''s category. Leave one out of contains.'
) AS fault
FROM {{ related }}
WHERE name IN (SELECT name FROM {{ required }}) AND relative IN (SELECT name FROM {{ required }})
ORDER BY name ASC, relative ASC
LIMIT 1
{% endmacro %}
