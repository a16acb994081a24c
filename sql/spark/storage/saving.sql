{# The steps of storage/saving.sql that Spark takes otherwise. #}

{# Lists a saved result in corrsql_runs. Spark's plain tables have no DELETE, so to take the place
   of an `earlier` one, the list is written anew. #}
{% macro record(runs, earlier, values) %}
{% if earlier %}
INSERT OVERWRITE TABLE {{ runs }}
SELECT * FROM (
    WITH others AS MATERIALIZED (SELECT * FROM {{ runs }} WHERE name <> {{ earlier | literal }})
    SELECT * FROM others
);
{% endif %}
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
