{# Stores the macros in a schema, and removes them. #}

{% macro signature(parameters) %}
(source{% for name, default in parameters.items() %}, {{ name | identifier }} := {{ default | literal }}{% endfor %})
{% endmacro %}

{% macro install(macros, schema) %}
-- corrsql's macros, for DuckDB 1.4 and later. Each one's comment says how to call it.
{% for macro in macros %}
CREATE OR REPLACE MACRO {{ schema }}{{ macro.name }}{{ macro.signature }} AS
    {{ "TABLE " if macro.is_table }}{{ macro.body }};
COMMENT ON MACRO {{ "TABLE " if macro.is_table }}{{ schema }}{{ macro.name }} IS {{ macro.comment | literal }};

{% endfor %}
{% endmacro %}

{% macro uninstall(macros, schema) %}
{% for macro in macros %}
DROP MACRO {{ "TABLE " if macro.is_table }}IF EXISTS {{ schema }}{{ macro.name | identifier }};
{% endfor %}
{% endmacro %}

{# Out: the current schema's macros whose names could be ours. #}
{% macro installed() %}
SELECT DISTINCT function_name AS name, function_type = 'table_macro' AS is_table, comment
FROM duckdb_functions()
WHERE database_name = current_database() AND schema_name = current_schema()
    AND starts_with(lower(function_name), 'corrsql_')
ORDER BY name ASC
{% endmacro %}
