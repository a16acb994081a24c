{% macro count(table) %}
SELECT count(*) FROM {{ table }}
{% endmacro %}
