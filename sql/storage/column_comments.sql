{# The columns of a table in the current schema, with their comments. #}
SELECT column_name, comment
FROM duckdb_columns()
WHERE database_name = current_database()
    AND schema_name = current_schema()
    AND table_name = {{ name | literal }}
