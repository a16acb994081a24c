{# A DuckDB connection's settings and state. #}

{% macro settings(names) %}
SELECT {% for name in names %}current_setting({{ name | literal }}), {% endfor %}

{% endmacro %}

{% macro set(name, value, scope) %}
{% if value is none %}
RESET {{ scope }} {{ name }}
{% else %}
SET {{ scope }} {{ name }} = {{ value | literal }}
{% endif %}
{% endmacro %}

{% macro transaction_id() %}
SELECT txid_current()
{% endmacro %}

{# The paths of the open databases. #}
{% macro databases() %}
SELECT path FROM duckdb_databases() WHERE path IS NOT NULL
{% endmacro %}

{# The text of the user's views, which may name files and results. #}
{% macro views() %}
SELECT sql FROM duckdb_views() WHERE NOT internal
{% endmacro %}

{# Fails, and so aborts the open transaction. #}
{% macro abort() %}
SELECT error('aborted')
{% endmacro %}

{% macro time_zones() %}
SELECT name FROM pg_timezone_names()
{% endmacro %}

{# The bytes that the database has moved from memory to its temporary folder, and that folder. #}
{% macro spilled() %}
SELECT sum(temporary_storage_bytes), current_setting('temp_directory') FROM duckdb_memory()
{% endmacro %}

{% macro temporary_tables() %}
SELECT table_name FROM duckdb_tables() WHERE temporary
{% endmacro %}
