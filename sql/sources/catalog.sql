{# What DuckDB knows of the user's tables and SQL. #}

{% macro find(path) %}
-- In: a name, perhaps qualified. Out: one row if a table or view answers to it.
SELECT bool_or(table_type = 'VIEW') AS is_view
FROM system.information_schema.tables
WHERE lower(table_name) = lower({{ path[-1] | literal }})
{% if path | length == 1 %}
    AND in_search_path(table_catalog, table_schema)
{% elif path | length == 2 %}
    AND lower({{ path[0] | literal }}) IN (lower(table_catalog), lower(table_schema))
{% else %}
    AND lower(table_catalog) = lower({{ path[0] | literal }})
    AND lower(table_schema) = lower({{ path[1] | literal }})
{% endif %}
HAVING count(*) > 0
{% endmacro %}

{% macro names() %}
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
{% endmacro %}

{% macro parse(text) %}
-- In: SQL text. Out: DuckDB's syntax tree for it, as JSON. Nothing in the text is run.
SELECT json_serialize_sql({{ text | literal }}) AS tree
{% endmacro %}
