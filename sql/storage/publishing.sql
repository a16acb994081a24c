{# Copies the saved tables to another DuckDB file. #}

{# Attaches a DuckDB file to read, or, given a storage `version`, makes one to write. #}
{% macro attach(file, alias, version) %}
ATTACH {{ file | literal }} AS {{ alias }} (
    TYPE duckdb,
    {{ "READ_WRITE, STORAGE_VERSION " ~ (version | literal) if version else "READ_ONLY" }}
)
{% endmacro %}

{% macro checkpoint(alias) %}
CHECKPOINT {{ alias }}
{% endmacro %}

{% macro detach(alias) %}
DETACH {{ alias }}
{% endmacro %}

{# What anyone has made in an attached database, with the comments on its tables. #}
{% macro contents(alias) %}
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
{% endmacro %}

{# The columns of a table in the current schema, with their comments. #}
{% macro column_comments(name) %}
SELECT column_name, comment
FROM duckdb_columns()
WHERE database_name = current_database()
    AND schema_name = current_schema()
    AND table_name = {{ name | literal }}
{% endmacro %}

{# corrsql_runs -> the same, with the values of `changed`, by result and column, in place of its own. #}
{% macro runs(rows, changed) %}
SELECT * REPLACE (
{% for column in changed.values() | first %}
    CASE name
{% for name, values in changed.items() %}
        WHEN {{ name | literal }} THEN {{ values[column] | literal }}
{% endfor %}
    END AS {{ column }}{{ "," if not loop.last }}
{% endfor %}
)
FROM ({{ rows }})
{% endmacro %}
