{# Rows with their ids -> a table of scalar columns, in the same order. #}
CREATE TABLE {{ table }} AS
SELECT
{% if part.sides %}
    corrsql_id AS id,
{% endif %}
{% for column in part.columns %}
{% set name = column.name | identifier %}
{% if column.form == "label" %}
    '{' || array_to_string({{ name }}, ', ') || '}'
{%- elif column.form == "json" %}
    CAST(to_json({{ name }}) AS VARCHAR)
{%- else %}
    {{ name }}
{%- endif %} AS {{ column.stored | identifier }},
{% endfor %}
FROM ({{ rows }})
