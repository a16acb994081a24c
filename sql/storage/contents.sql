{# What anyone has made in an attached database, with the comments on its tables. #}
WITH made AS (
    SELECT database_name, table_name AS name, comment FROM duckdb_tables()
    UNION ALL
    SELECT database_name, view_name, NULL FROM duckdb_views() WHERE NOT internal
    UNION ALL
    SELECT database_name, function_name, NULL FROM duckdb_functions() WHERE NOT internal
)
SELECT name, coalesce(comment, '')
FROM made
WHERE database_name = {{ alias | literal }}
