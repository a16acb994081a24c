{# Finds the items that a user names. #}

{# What an item and a text that names it have in common, where items are of this SQL `type`. A
   macro knows no type, so it asks a `sample`. Whole numbers are text: '1.5' would round to 2. #}
{% macro key(value, type, sample=none) -%}
{% set text = "CAST(%s AS VARCHAR)" % value %}
{% if not type %}
CASE regexp_extract(typeof({{ sample }}), '^(FLOAT|DOUBLE|DECIMAL)?')
    WHEN '' THEN {{ text }}
    WHEN 'FLOAT' THEN CAST(TRY_CAST({{ text }} AS FLOAT) AS VARCHAR)
    ELSE CAST(TRY_CAST({{ text }} AS DOUBLE) AS VARCHAR)
END
{%- elif type.startswith("DECIMAL") %}
TRY_CAST({{ value }} AS DOUBLE)
{%- elif type.startswith(("FLOAT", "DOUBLE", "BLOB", "DATE", "TIME", "INTERVAL", "STRUCT(")) %}
TRY_CAST({{ value }} AS {{ type }})
{%- else %}
{{ text }}
{%- endif %}
{%- endmacro %}

{# In: the item frequencies, and texts, each an item or a column whose items have one of the
   `prefixes`. Out: asked, name; NULL where a text names no item. #}
{% macro matches(frequencies, texts, type, prefixes) %}
WITH names AS (SELECT DISTINCT name FROM {{ frequencies }}),
texts AS (SELECT unnest(CAST({{ texts | literal }} AS VARCHAR[])) AS asked),
{% if prefixes %}
columns AS (SELECT asked, prefix FROM texts
    JOIN (SELECT unnest({{ prefixes | literal }}) AS prefix) AS listed ON lower(asked || '=') = lower(prefix)),
{% endif %}
keyed AS (SELECT asked, {{ key("asked", type, "(SELECT any_value(name) FROM names)") }} AS item_key FROM texts)
SELECT asked, name
FROM keyed
LEFT JOIN names ON {{ key("name", type, "name") }} = item_key
{% if prefixes %}
WHERE asked NOT IN (SELECT asked FROM columns)
UNION ALL
SELECT asked, name FROM columns JOIN names ON starts_with(name, prefix)
{% endif %}
{% endmacro %}

{% macro names(matches) %}
SELECT DISTINCT name FROM {{ matches }} WHERE name IS NOT NULL
{% endmacro %}

{% macro sold(lines) %}
SELECT DISTINCT item AS name FROM {{ lines }} WHERE item IS NOT NULL
{% endmacro %}

{% macro without(lines, names) %}
SELECT lines.* REPLACE (CASE WHEN names.name IS NULL THEN lines.item END AS item)
FROM {{ lines }} AS lines
LEFT JOIN {{ names }} AS names ON names.name = lines.item
{% endmacro %}

{# Out: a fault that shows the nearest names, if a text names no item. #}
{% macro unknown_fault(matches, frequencies, prefixes) %}
WITH unknown AS (SELECT min(asked) AS asked FROM {{ matches }} WHERE name IS NULL HAVING count(*) > 0),
choices AS (
    SELECT DISTINCT CAST(name AS VARCHAR) AS name FROM {{ frequencies }}
{% if prefixes %}
    UNION ALL SELECT substring(prefix, 1, length(prefix) - 1)
    FROM (SELECT unnest({{ prefixes | literal }}) AS prefix) AS listed
{% endif %}
),
nearest AS (
    SELECT asked, name, -jaro_winkler_similarity(lower(asked), lower(name)) AS distance
    FROM unknown
    LEFT JOIN choices ON TRUE
    ORDER BY distance ASC, name ASC
    LIMIT 10
)
SELECT concat(
    'There is no item ''', asked, '''. The nearest are ''',
        array_to_string(list(name ORDER BY distance ASC, name ASC), ''', '''), '''.'
) AS fault
FROM nearest
GROUP BY asked
{% endmacro %}

{# Whether a list of items is just the one that these texts name. #}
{% macro has_side(items, texts, type) -%}
list_sort(list_transform({{ items }}, lambda one: {{ key("one", type) }}),
    'ASC') = list_sort(list_transform({{ texts | literal }}, lambda one: {{ key("one", type) }}), 'ASC')
{%- endmacro %}
