{# Names for items that are codes. A table of labels has item, as text, and label. #}

{# Out: the commonest label of each item of the lines. #}
{% macro commonest(lines) %}
SELECT CAST(item AS VARCHAR) AS item, label
FROM (
    SELECT item, label, count(*) AS lines
    FROM (SELECT item, CAST(label_1 AS VARCHAR) AS label FROM {{ lines }}) AS named
    GROUP BY item, label
) AS counts
WHERE item IS NOT NULL AND trim(label) <> ''
QUALIFY row_number() OVER (PARTITION BY counts.item ORDER BY lines DESC, label ASC) = 1
{% endmacro %}

{# Out: the rows, with a further column for each of the `columns` (name, its labels' name, whether it is a list).
   An item with no label, such as a category, stands for itself. #}
{% macro labelled(rows, labels, columns) %}
SELECT result.*
{% for name, labels_name, is_list in columns %}
    , coalesce(side_{{ loop.index }}.label, CAST(result.{{ name }} AS VARCHAR{{ "[]" if is_list }}))
        AS {{ labels_name }}
{% endfor %}
FROM {{ rows }} AS result
{% for name, _, is_list in columns %}
{% if is_list %}
LEFT JOIN (
    SELECT side, list(coalesce(label, mention) ORDER BY place ASC) AS label
    FROM (
        SELECT side, unnest(CAST(side AS VARCHAR[])) AS mention, unnest(range(len(side))) AS place
        FROM (SELECT DISTINCT {{ name }} AS side FROM {{ rows }}) AS sides
    ) AS mentions
    LEFT JOIN {{ labels }} AS labels ON labels.item = mentions.mention
    GROUP BY side
) AS side_{{ loop.index }} ON side_{{ loop.index }}.side = result.{{ name }}
{% else %}
LEFT JOIN {{ labels }} AS side_{{ loop.index }} ON side_{{ loop.index }}.item = CAST(result.{{ name }} AS VARCHAR)
{% endif %}
{% endfor %}
{% endmacro %}

{# Out: the labels that a finished table's `columns` hold. #}
{% macro held(rows, columns) %}
{% for name, labels_name, depth in columns %}
{% set mentions = ("%s", "unnest(%s)", "unnest(flatten(%s))")[depth] %}
{{ "UNION " if not loop.first }}SELECT DISTINCT CAST(item AS VARCHAR) AS item, label
FROM (
    SELECT {{ mentions % name }} AS item, {{ mentions % labels_name }} AS label
    FROM {{ rows }}
) AS mentions
{% endfor %}
{% endmacro %}

{# Out: one label for each item, from several tables of them. #}
{% macro merged(labels) %}
SELECT item, coalesce(min(CASE WHEN label <> item THEN label END), item) AS label
FROM {{ labels }} AS labels
WHERE item IS NOT NULL
GROUP BY item
{% endmacro %}

{# Out: the labels as a reader sees them. Items that share one are told apart by their codes. #}
{% macro shown(labels) %}
SELECT item, CASE
    WHEN count(*) OVER (PARTITION BY trim(label)) > 1 THEN concat(trim(label), ' (', item, ')')
    ELSE trim(label)
END AS label
FROM {{ labels }}
{% endmacro %}

{# Out: the same, for those of the `held` items that are shown with their codes. #}
{% macro namesakes(labels, held) %}
SELECT shown.*
FROM ({{ shown(labels) }}) AS shown
JOIN {{ held }} AS held ON held.item = shown.item AND trim(held.label) <> shown.label
{% endmacro %}

{# Out: asked, and the items that it is the label of, for the `texts` that are no items themselves. #}
{% macro coded(labels, texts) %}
SELECT asked, item
FROM (SELECT unnest({{ texts | literal }}) AS asked) AS texts
JOIN (SELECT * FROM {{ labels }} UNION SELECT * FROM ({{ shown(labels) }}) AS shown) AS labels ON label = asked
WHERE asked NOT IN (SELECT item FROM {{ labels }})
ORDER BY item ASC
{% endmacro %}
