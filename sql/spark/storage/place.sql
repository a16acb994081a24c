{# Where unqualified tables are made. #}
{% macro place() %}
SELECT current_catalog() AS database, current_schema() AS schema, FALSE AS read_only
{% endmacro %}
