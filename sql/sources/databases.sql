{# Fetches rows from another database. A macro that bears its name is in its own SQL. #}

{% macro select(rows, columns, limit) %}
SELECT {% for column in columns %}{{ column }}{{ " AS column_%d" % loop.index if column != "*" }}{{ ", " if not loop.last }}{% endfor %}

FROM {{ rows }}
{{ "LIMIT %d" % limit if limit is not none }}
{% endmacro %}

{% macro arrived(stream, columns) %}
-- In: the stream of `select`. Out: its columns under their names here, with their own types.
SELECT
{% for name, column in columns.items() %}
    {{ "TRY_CAST(column_%d AS %s)" % (loop.index, column.type) if column.type else "column_%d" % loop.index }} AS {{ name | identifier }}{{ "," if not loop.last }}
{% endfor %}
FROM {{ stream }}
{% endmacro %}

{% macro fitting_types(source, declared) %}
-- In: columns that arrived as text or integers. Out: one row with, for each, the type of its
-- declared kind that holds all its values, or NULL.
SELECT
{% for name, kind in declared.items() %}
    {% set value = name | identifier %}
    {% if kind == "NUMERIC" %}
    {% set scale = "coalesce(max(length(split_part(%s, '.', 2))), 0)" % value %}
    {% set digits = "coalesce(max(length(split_part(%s, '.', 1))), 0) + %s" % (value, scale) %}
    CASE
        WHEN bool_or(contains({{ value }}, 'inf')) OR {{ digits }} > 38 THEN 'DOUBLE'
        ELSE format('DECIMAL({}, {})', CASE WHEN {{ digits }} > 18 THEN 38 ELSE 18 END, {{ scale }})
    END
    {%- elif kind == "BOOLEAN" %}
    CASE WHEN count(*) FILTER ({{ value }} NOT IN (0, 1)) = 0 THEN 'BOOLEAN' END
    {%- else %}
    CASE
        WHEN count(TRY_CAST({{ value }} AS TIMESTAMP)) < count({{ value }}) THEN NULL
        WHEN bool_or(contains({{ value }}, ':')) THEN 'TIMESTAMP'
        ELSE {{ kind | literal }}
    END
    {%- endif %} AS type_{{ loop.index }}{{ "," if not loop.last }}
{% endfor %}
FROM {{ source }}
{% endmacro %}

{% macro converted(source, types) %}
SELECT *
{% for name, type in types.items() %}
    {{ "REPLACE (" if loop.first }}TRY_CAST({{ name | identifier }} AS {{ type }}) AS {{ name | identifier }}{{ ")" if loop.last else "," }}
{% endfor %}
FROM {{ source }}
{% endmacro %}

{% macro postgres_read_only() %}
SET TRANSACTION READ ONLY
{% endmacro %}

{% macro postgres_tables() %}
SELECT nspname::text, relname::text, pg_table_is_visible(pg_class.oid)
FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND nspname NOT IN ('pg_catalog', 'information_schema')
ORDER BY 1, 2
{% endmacro %}

{# The driver gives money in cents, pads char(n), wraps an infinite date round, and leaves the
   types that it does not know as bytes. #}
{% macro postgres_value(column, kind, is_opaque) %}
{% if kind == "money" %}
{{ column }}::numeric
{% elif kind in ("date", "timestamp", "timestamptz") %}
CASE {{ column }} WHEN 'infinity' THEN '9999-12-31' WHEN '-infinity' THEN '0001-01-01' ELSE {{ column }} END
{% elif is_opaque or kind.endswith("bpchar") %}
{{ column }}::text{{ "[]" if kind.startswith("_") }}
{% else %}
{{ column }}
{% endif %}
{% endmacro %}

{% macro sqlite_tables() %}
SELECT 'main', name, 1 FROM sqlite_master
WHERE type IN ('table', 'view') AND substr(name, 1, 7) <> 'sqlite_'
ORDER BY name
{% endmacro %}

{% macro sqlite_view(rows) %}
CREATE TEMPORARY VIEW IF NOT EXISTS corrsql_source AS SELECT * FROM {{ rows }}
{% endmacro %}

{% macro sqlite_columns() %}
SELECT name, upper(type) FROM pragma_table_info('corrsql_source')
{% endmacro %}

{% macro sqlite_blank_as_null(column) %}nullif({{ column }}, ''){% endmacro %}

{% macro sqlite_kinds(values, limit) %}
SELECT {% for value in values %}coalesce(group_concat(DISTINCT typeof(column_{{ loop.index }})), '') AS kinds_{{ loop.index }}{{ ", " if not loop.last }}{% endfor %}

FROM ({{ select("corrsql_source", values, limit) }})
{% endmacro %}

{% macro sqlite_select(columns, kinds, limit) %}
{% set first = {"integer": "0", "real": "0.0", "text": "''", "blob": "x'00'"} %}
SELECT {% for kind in kinds.values() %}{{ first[kind] }} AS column_{{ loop.index }}{{ ", " if not loop.last }}{% endfor %}

UNION ALL
SELECT
{% for name, column in columns.items() %}
    {{ "CAST(%s AS %s)" % (column.sql, kinds[name]) if kinds[name] in ("text", "blob") else column.sql }}{{ "," if not loop.last }}
{% endfor %}
FROM corrsql_source
{{ "LIMIT %d" % (limit + 1) if limit }}
{% endmacro %}

{% macro duckdb_tables() %}
SELECT table_schema, table_name, table_schema = current_schema()
FROM information_schema.tables
WHERE table_catalog = current_database()
ORDER BY ALL
{% endmacro %}

{# Arrow has no type that holds these. #}
{% macro duckdb_value(column, kind) %}
{{ "CAST(%s AS VARCHAR)" % column if kind in ("HUGEINT", "UHUGEINT", "BIGNUM", "BIT", "TIME WITH TIME ZONE") else column }}
{% endmacro %}
