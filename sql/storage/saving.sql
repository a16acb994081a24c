{# A result as plain tables, and its row in corrsql_runs. #}

{# A row's id, made from the JSON of its sides: [["a","b"],["c"]]. The items are taken as text, and a pair's as lists of
   one, so that the id depends on neither the items' type nor the verb. `sides` tells of each whether it is a list. #}
{% macro id(sides) -%}
left(md5(to_json([
{% for side, is_list in sides.items() %}
    list_sort(CAST({{ side if is_list else "[" ~ side ~ "]" }} AS VARCHAR[]), 'ASC'),
{% endfor %}
])), 16)
{%- endmacro %}

{% macro identified(rows, sides) %}
SELECT *{{ ", %s AS corrsql_id" % id(sides) if sides }} FROM ({{ rows }})
{% endmacro %}

{# Rows with their ids -> a table of scalar columns, in the same order, which a format that
   keeps none has as corrsql_row. #}
{% macro create_result(table, rows, part) %}
CREATE TABLE {{ table }} AS
SELECT
{% if part.sides %}
    corrsql_id AS id,
{% endif %}
{% for column in part.columns %}
{% set name = column.name | identifier %}
{% if column.form == "label" %}
    '{' || array_to_string({{ name }}, ', ') || '}'
{%- elif column.form == "json" %}
    CAST(to_json({{ name }}) AS VARCHAR)
{%- else %}
    {{ name }}
{%- endif %} AS {{ column.stored | identifier }},
{% endfor %}
{% if part.numbered %}
    row_number() OVER () AS corrsql_row
{% endif %}
FROM ({{ rows }})
{% endmacro %}

{# Rows with their ids -> one row for each id, side and item. Where a rule `repeats`, as it does
   from group to group, its items are listed once. #}
{% macro create_items(table, rows, part, repeats) %}
CREATE TABLE {{ table }} AS
SELECT {{ "DISTINCT" if repeats else "" }} *
FROM (
{% for side, is_list in part.sides.items() %}
    SELECT corrsql_id AS id, '{{ side }}' AS side, {{ "unnest" if is_list else "" }}({{ side }}) AS item
    FROM {{ rows }}
    WHERE {{ side }} IS NOT NULL
    {{ "" if loop.last else "UNION ALL" }}
{% endfor %}
)
{% endmacro %}

{% macro create_runs(runs) %}
CREATE TABLE {{ runs }} (
    name VARCHAR,
    kind VARCHAR,
    source VARCHAR,
    n BIGINT,
    items BIGINT,
    rows_left_out BIGINT,
    result_rows BIGINT,
    parameters VARCHAR,
    notes VARCHAR,
    levels VARCHAR,
    seconds DOUBLE,
    saved_at TIMESTAMP,
    corrsql_version VARCHAR,
    duckdb_version VARCHAR,
    format_version INTEGER,
    layout VARCHAR,
    statements VARCHAR
)
{% endmacro %}

{# Lists a saved result in corrsql_runs, in place of the `earlier` one of its name. #}
{% macro record(runs, earlier, values) %}
DELETE FROM {{ runs }} WHERE name = {{ earlier | literal }};

INSERT INTO {{ runs }} BY NAME
SELECT
{% for column, value in values.items() %}
    {{ value | literal }} AS {{ column | identifier }},
{% endfor %}
    make_timestamp(epoch_us(now())) AS saved_at,
    version() AS duckdb_version
{% endmacro %}

{% macro comment(table, comment, columns) %}
COMMENT ON TABLE {{ table }} IS {{ comment | literal }};
{% for name, text in columns.items() if text %}
COMMENT ON COLUMN {{ table }}.{{ name | identifier }} IS {{ text | literal }};
{% endfor %}
{% endmacro %}

{% macro drop(table) %}
DROP TABLE {{ table }}
{% endmacro %}

{# The current schema's tables with their comments, and its views, which are never corrsql's. #}
{% macro tables() %}
WITH named AS (
    SELECT database_name, schema_name, table_name AS name, comment FROM duckdb_tables()
    UNION ALL
    SELECT database_name, schema_name, view_name, NULL FROM duckdb_views() WHERE NOT internal
)
SELECT name, coalesce(comment, '')
FROM named
WHERE database_name = current_database() AND schema_name = current_schema()
{% endmacro %}
