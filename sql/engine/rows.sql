{% macro rows(table) %}
SELECT * FROM {{ table }}
{% endmacro %}
