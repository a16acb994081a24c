{# A saved table and its items -> the rows as they were, with lists in place of labels. #}
{% macro restored(table, part, items) %}
{% set labelled = part.columns | selectattr("form", "equalto", "label") | map(attribute="name") | list %}
{% if labelled %}
WITH sides AS (
    SELECT id, side, list_sort(list(item), 'ASC') AS items
    FROM {{ items }}
    GROUP BY id, side
)
{% endif %}
SELECT
{% for column in part.columns %}
{% if column.form == "label" %}
    {{ (column.name ~ "_side") | identifier }}.items
{%- elif column.form == "json" %}
    from_json(saved.{{ column.stored | identifier }}, {{ column.type | tojson | literal }})
{%- else %}
    saved.{{ column.stored | identifier }}
{%- endif %} AS {{ column.name | identifier }},
{% endfor %}
FROM {{ table }} AS saved
{% for side in labelled %}
{% set alias = (side ~ "_side") | identifier %}
LEFT JOIN sides AS {{ alias }} ON {{ alias }}.id = saved.id AND {{ alias }}.side = {{ side | literal }}
{% endfor %}
ORDER BY saved.{{ "corrsql_row" if part.get("numbered") else "rowid" }}
{% endmacro %}
