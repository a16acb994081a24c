{# Reads a taxonomy, and works out what each item is mined as. #}

{% macro sold(lines) %}
-- In: basket lines. Out: their items, as text.
SELECT CAST(item AS VARCHAR) AS item FROM (SELECT DISTINCT item FROM {{ lines }}) WHERE item IS NOT NULL
{% endmacro %}

{% macro rows(source, item, parents, prefix, sold) %}
{% macro text(column) -%}
{{ prefix | literal ~ " || " if prefix }}nullif(trim(CAST(source.{{ column | identifier }} AS VARCHAR)), '')
{%- endmacro %}
-- In: the user's taxonomy, and the baskets' items. Out: each row's item, as the baskets spell it,
-- and its categories as a list. A file's text is trimmed and a table's is not, so padding is ignored.
WITH listed AS (
    SELECT {{ text(item) }} AS item,
        [{% for column in parents %}{{ text(column) }}{{ ", " if not loop.last }}{% endfor %}] AS parents
    FROM {{ source }} AS source
)
SELECT DISTINCT coalesce(sold.item, listed.item) AS item, parents
FROM listed
LEFT JOIN {{ sold }} AS sold ON trim(sold.item) = listed.item
WHERE listed.item IS NOT NULL
{% endmacro %}

{% macro chained(rows, sold) %}
-- In: a taxonomy of two columns. Out: a row if it gives a parent to a category that no basket
-- holds, which shows that its rows are edges, and not items with one level above them.
SELECT item
FROM {{ rows }}
WHERE item <> parents[1]
    AND item IN (SELECT parents[1] FROM {{ rows }} WHERE item <> parents[1])
    AND item NOT IN (SELECT item FROM {{ sold }})
LIMIT 1
{% endmacro %}

{% macro nesting(rows) %}
-- In: a wide taxonomy. Out: for each column, by its place, whether it groups any items, and the
-- columns in which each of its values goes with one value only.
WITH cells AS (
    SELECT path, unnest(parents) AS word, generate_subscripts(parents, 1) AS place
    FROM (SELECT row_number() OVER () AS path, parents FROM {{ rows }})
),
partners AS (
    SELECT one.place, other.place AS other, count(*) AS items, count(DISTINCT other.word) AS words
    FROM cells AS one
    JOIN cells AS other USING (path)
    WHERE one.word IS NOT NULL
    GROUP BY one.place, one.word, other.place
),
columns AS (
    -- Among three items, each may well have a category to itself.
    SELECT place, other, max(items) > 1 OR count(*) <= 3 AS groups, max(words) <= 1 AS is_within
    FROM partners
    GROUP BY place, other
)
SELECT place, bool_or(groups) AS groups, list(other) FILTER (is_within) AS lies_in
FROM columns
GROUP BY place
ORDER BY place
{% endmacro %}

{% macro paths(rows, sold) %}
-- In: child-parent edges. Out: each way from an item up to a root, or round a circle once.
WITH RECURSIVE edges AS (SELECT item AS child, parents[1] AS parent FROM {{ rows }} WHERE parents[1] IS NOT NULL),
categories AS (SELECT DISTINCT parent FROM edges),
steps AS (SELECT * FROM edges WHERE child <> parent),
paths AS (
    SELECT child AS item, [parent] AS parents, FALSE AS circular
    FROM edges
    WHERE child NOT IN (SELECT parent FROM categories)
    UNION ALL
    -- An item that is named like a category belongs to it, and is still counted apart from it.
    SELECT item, [item], FALSE FROM {{ sold }} WHERE item IN (SELECT parent FROM categories)
    UNION ALL
    SELECT item, list_append(parents, parent), list_contains(parents, parent)
    FROM paths
    JOIN steps ON steps.child = parents[-1]
    WHERE NOT circular
)
SELECT * FROM paths WHERE circular OR parents[-1] NOT IN (SELECT child FROM steps)
{% endmacro %}

{% macro longest(paths) %}
-- In: paths. Out: one that goes round a circle, or else the longest.
SELECT parents, circular FROM {{ paths }} ORDER BY circular DESC, len(parents) DESC, parents ASC LIMIT 1
{% endmacro %}

{% macro entries(paths, sold, places, kinds, edges) %}
-- In: each item's paths of categories. Out: what each path holds at the levels that are mined,
-- under a name that nothing else has. `kind` is NULL for the item itself.
WITH paths AS MATERIALIZED (SELECT row_number() OVER () AS path, item, parents FROM {{ paths }}),
entries AS (
{% for place in places %}
    {{ "UNION " if not loop.first }}SELECT path, item,
    {% if place == 0 %}
        CAST(NULL AS VARCHAR) AS kind, item AS word
    {% else %}
        {{ kinds[place] | literal }} AS kind,
            parents[{{ "least(%d, len(parents))" % place if edges else place }}] AS word
    {% endif %}
    FROM paths
{% endfor %}
),
filled AS (SELECT * FROM entries WHERE word IS NOT NULL),
meanings AS (
    SELECT kind, word FROM filled
    UNION
    SELECT NULL, item FROM {{ sold }} ANTI JOIN filled USING (item)
),
shared AS (SELECT word FROM meanings GROUP BY word HAVING count(*) > 1)
SELECT *,
    CASE WHEN kind IS NOT NULL AND word IN (SELECT word FROM shared) THEN word || ' (' || kind || ')'
        ELSE word END AS name
FROM filled
{% endmacro %}

{% macro facts(entries, sold, shown) %}
-- In: the taxonomy's entries, and the baskets' items. Out: one row on the items that have no
-- category, and on the categories that were renamed.
SELECT count(*) AS missing, min(item, {{ shown }}) AS some_missing,
    (SELECT min(name, {{ shown }}) FROM (SELECT DISTINCT name FROM {{ entries }} WHERE name <> word)) AS some_renamed
FROM {{ sold }}
WHERE item NOT IN (SELECT item FROM {{ entries }} WHERE kind IS NOT NULL)
{% endmacro %}

{% macro names(entries) %}
-- In: the taxonomy's entries. Out: all that each item is mined as.
SELECT DISTINCT item, name FROM {{ entries }} ORDER BY item ASC, name ASC
{% endmacro %}

{% macro related(entries) %}
-- In: the taxonomy's entries. Out: the names of which one lies above the other, both ways round.
SELECT DISTINCT one.name, other.name AS relative
FROM {{ entries }} AS one
JOIN {{ entries }} AS other ON other.path = one.path AND other.name <> one.name
{% endmacro %}
