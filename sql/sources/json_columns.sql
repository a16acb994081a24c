{% from "sources/cells.sql" import tidy, tidy_list %}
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
    {{ (tidy_list if field.is_list else tidy)("cell_%d" % loop.index) | indent(4) }} AS {{ (field.name.strip() or "column%d" % loop.index) | identifier }}{{ "," if not loop.last }}
{% endfor %}
FROM cells
