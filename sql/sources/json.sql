{% from "sources/cells.sql" import tidy, tidy_list %}
{# Reads JSON with each value as text, or as a list of texts. #}

{% macro records(pattern, layout) %}
-- In: JSON Lines, or one JSON array of records. Out: one object a record; a list is its `items`.
SELECT CASE WHEN json_type(json) = 'OBJECT' THEN json ELSE json_object('items', json) END AS record
FROM read_json_objects(
    {{ pattern | literal }},
    format = {{ layout | literal }},
    compression = 'uncompressed', hive_partitioning = FALSE
)
{% endmacro %}

{% macro fields(records) %}
{% set path = "'/' || replace(replace(name, '~', '~0'), '/', '~1')" %}
-- In: JSON objects. Out: each key, with its path and whether it ever holds a list, or one of objects.
WITH keys AS (
    SELECT unnest(names) AS name, generate_subscripts(names, 1) AS position
    FROM (SELECT DISTINCT json_keys(record) AS names FROM {{ records }})
),

lists AS (
    SELECT name, bool_or(json_type(record, {{ path }} || '/0') = 'OBJECT') AS is_nested
    FROM (SELECT record, unnest(json_keys(record)) AS name FROM {{ records }} WHERE contains(record, '['))
    WHERE json_type(record, {{ path }}) = 'ARRAY'
    GROUP BY name
)

SELECT name, {{ path }} AS path, lists.name IS NOT NULL AS is_list, is_nested
FROM (SELECT name, min(position) AS position FROM keys GROUP BY name) AS fields
LEFT JOIN lists USING (name)
ORDER BY position, name
{% endmacro %}

{% macro columns(records, fields) %}
-- In: JSON objects. Out: a column of text, or of lists of text, for each key.
WITH cells AS (
    SELECT
    {% for field in fields %}
        {% set value = "(record -> %s)" % field.path | literal %}
        {% if field.is_list %}
        CASE json_type({{ value }}) WHEN 'ARRAY' THEN {{ value }} ->> '$[*]' ELSE [texts[{{ loop.index }}]] END
        {%- else %}
        texts[{{ loop.index }}]
        {%- endif %} AS cell_{{ loop.index }}{{ "," if not loop.last }}
    {% endfor %}
    -- Asked for together, the values cost one parse.
    FROM (SELECT record, record ->> {{ fields | map(attribute="path") | list | literal }} AS texts FROM {{ records }})
)

SELECT
{% for field in fields %}
    {{ (tidy_list if field.is_list else tidy)("cell_%d" % loop.index) | indent(4) }} AS
        {{ (field.name.strip() or "column%d" % loop.index) | identifier }}{{ "," if not loop.last }}
{% endfor %}
FROM cells
{% endmacro %}
