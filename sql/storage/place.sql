{# Where unqualified tables are made. #}
{% macro place() %}
SELECT database_name AS database, current_schema() AS schema, readonly AS read_only
FROM duckdb_databases()
WHERE database_name = current_database()
{% endmacro %}
