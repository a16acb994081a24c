-- The current schema's macros whose names could be ours.
SELECT DISTINCT function_name AS name, function_type = 'table_macro' AS is_table, comment
FROM duckdb_functions()
WHERE database_name = current_database() AND schema_name = current_schema()
    AND starts_with(lower(function_name), 'corrsql_')
ORDER BY name ASC
