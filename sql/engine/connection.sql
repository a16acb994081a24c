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

{% macro database_file() %}
SELECT path FROM duckdb_databases() WHERE database_name = current_database()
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
