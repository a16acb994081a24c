{# The current schema's tables with their comments, and its views, which are never corrsql's. #}
WITH named AS (
    SELECT database_name, schema_name, table_name AS name, comment FROM duckdb_tables()
    UNION ALL
    SELECT database_name, schema_name, view_name, NULL FROM duckdb_views() WHERE NOT internal
)
SELECT name, coalesce(comment, '')
FROM named
WHERE database_name = current_database() AND schema_name = current_schema()
