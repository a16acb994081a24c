{# The steps of storage/saving.sql that Spark takes otherwise. #}

{# Only one program can make a table of a given name. #}
{% macro lock(table) %}
CREATE TABLE {{ table }} (unused INTEGER)
{% endmacro %}

{# Spark's plain tables have no DELETE, so a draft of the list of results starts as a copy of it,
   less the `earlier` row. #}
{% macro other_runs(draft, runs, earlier) %}
CREATE TABLE {{ draft }} AS SELECT * FROM {{ runs }}
    WHERE {{ "name IS DISTINCT FROM %s" % earlier | literal if earlier else "TRUE" }}
{% endmacro %}

{% macro overwrite(table, draft) %}
INSERT OVERWRITE TABLE {{ table }} SELECT * FROM {{ draft }}
{% endmacro %}

{% macro record(runs, earlier, values) %}
INSERT INTO {{ runs }} ({{ values | map("identifier") | join(", ") }}, saved_at)
SELECT {{ values.values() | map("literal") | join(", ") }}, convert_timezone('UTC', CAST(now() AS TIMESTAMP))
{% endmacro %}

{% macro comment(table, comment, columns) %}
COMMENT ON TABLE {{ table }} IS {{ comment | literal }};
{% for name, text in columns.items() if text %}
ALTER TABLE {{ table }} ALTER COLUMN {{ name | identifier }} COMMENT {{ text | literal }};
{% endfor %}
{% endmacro %}

{% macro drop(table) %}
DROP TABLE IF EXISTS {{ table }}
{% endmacro %}

{% macro rename(table, name) %}
ALTER TABLE {{ table }} RENAME TO {{ name | identifier }}
{% endmacro %}

{# The current schema's tables with their comments, and its views, which are never corrsql's. #}
{% macro tables() %}
SELECT name, CASE WHEN "tableType" <> 'VIEW' THEN coalesce(description, '') ELSE '' END AS comment
FROM corrsql_spark_catalog
{% endmacro %}
