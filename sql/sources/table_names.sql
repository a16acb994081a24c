-- Out: the user's tables and views, each qualified as far as it needs to be.
SELECT DISTINCT
    CASE
        WHEN in_search_path(table_catalog, table_schema) THEN table_name
        WHEN table_catalog = current_database() THEN concat_ws('.', table_schema, table_name)
        ELSE concat_ws('.', table_catalog, table_schema, table_name)
    END AS name
FROM system.information_schema.tables
WHERE NOT starts_with(table_name, 'corrsql_')
ORDER BY name
