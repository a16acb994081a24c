{# Fetches rows from another database. A macro that bears its name is in its own SQL. #}

{% macro select(rows, columns, limit) %}
SELECT {% for column in columns %}
    {{ column }}{{ " AS column_%d" % loop.index if column != "*" }}{{ ", " if not loop.last }}{% endfor %}

FROM {{ rows }}
{{ "LIMIT %d" % limit if limit is not none }}
{% endmacro %}

{% macro arrived(stream, columns) %}
-- In: the stream of `select`. Out: its columns under their names here, with their own types.
SELECT
{% for name, column in columns.items() %}
    {{ "TRY_CAST(column_%d AS %s)" % (loop.index, column.type) if column.type else "column_%d" % loop.index }} AS
        {{ name | identifier }}{{ "," if not loop.last }}
{% endfor %}
FROM {{ stream }}
{% endmacro %}

{% macro renamed(rows, names) %}
SELECT * FROM {{ rows }} AS renamed ({{ names | map("identifier") | join(", ") }})
{% endmacro %}

{% macro filled(rows, names) %}
SELECT {% for name in names %}count({{ name | identifier }}) AS filled_{{ loop.index }}, {% endfor %}FROM {{ rows }}
{% endmacro %}

{# Out: no row. A column of no known type is a bare NULL, which fits any expression. #}
{% macro outline(names, types) %}
SELECT
{% for name in names %}
    {{ "CAST(NULL AS %s)" % types[name] if name in types else "NULL" }} AS {{ name | identifier }},
{% endfor %}
WHERE FALSE
{% endmacro %}

{# In: batches of rows, each with the types of its columns that hold any value, and the types `seen` in each column.
   Out: all the rows. A column of `mixed` types is text, in which a whole number has no decimals. #}
{% macro stacked(parts, seen, mixed) %}
SELECT
{% for name, types in seen.items() %}
    CAST(NULL AS {{ "VARCHAR" if name in mixed else types | reject("eq", "NUMERIC") | first | default("VARCHAR") }})
        AS {{ name | identifier }},
{% endfor %}
WHERE FALSE
{% for part, types in parts %}
UNION ALL SELECT
{% for name in seen %}
    {% set text = "CAST(%s AS VARCHAR)" % name | identifier %}
    {{ "NULL" if name not in types else name | identifier if name not in mixed
        else "regexp_replace(%s, '[.]0$', '')" % text if types[name] == "DOUBLE" else text }},
{% endfor %}
FROM {{ part }}
{% endfor %}
{% endmacro %}

{# The DECIMAL that holds every figure in a column of text. Beyond 38 digits it is DOUBLE, unless two
   figures would then become one: they are codes, and stay text. #}
{% macro decimal_type(text) -%}
{% set scale = "coalesce(max(length(split_part(%s, '.', 2))), 0)" % text %}
{% set digits = "coalesce(max(length(ltrim(split_part(%s, '.', 1), '-'))), 0) + %s" % (text, scale) %}
CASE
    WHEN NOT coalesce(bool_or({{ text }} ILIKE '%inf%'), FALSE) AND {{ digits }} <= 38
    THEN format('DECIMAL({}, {})', CASE WHEN {{ digits }} > 18 THEN 38 ELSE 18 END, {{ scale }})
    WHEN {{ scale }} > 0 OR count(DISTINCT TRY_CAST({{ text }} AS DOUBLE)) = count(DISTINCT {{ text }}) THEN 'DOUBLE'
END
{%- endmacro %}

{% macro fitting_types(source, declared) %}
-- In: columns that arrived as text or integers. Out: one row with, for each, the type of its
-- declared kind that holds all its values, or NULL.
SELECT
{% for name, kind in declared.items() %}
    {% set value = name | identifier %}
    {% if kind == "NUMERIC" %}
    {{ decimal_type("CAST(%s AS VARCHAR)" % value) | indent(4) }}
    {%- elif kind == "NUMERIC[]" %}
    (SELECT {{ decimal_type("figure") | indent(4) }}
        FROM (SELECT unnest({{ value }}) AS figure FROM {{ source }})) || '[]'
    {%- elif kind == "DOUBLE" %}
    -- Longer whole numbers are codes, which would lose their last digits.
    CASE WHEN count(*) FILTER (regexp_full_match({{ value }}, '-?\d{16,}')) = 0 THEN 'DOUBLE' END
    {%- elif kind == "JSON" %}
    CASE WHEN count(*) FILTER (NOT json_valid({{ value }})) = 0 THEN 'JSON' END
    {%- elif kind == "NOCASE" %}
    -- So that a condition finds a value in any letter case, as it does in the database.
    CASE WHEN count(DISTINCT lower({{ value }})) = count(DISTINCT {{ value }}) THEN 'NOCASE' END
    {%- elif kind == "BOOLEAN" %}
    CASE WHEN count(*) FILTER ({{ value }} NOT IN (0, 1)) = 0 THEN 'BOOLEAN' END
    {%- else %}
    CASE
        WHEN count(TRY_CAST({{ value }} AS TIMESTAMP)) < count({{ value }}) THEN NULL
        WHEN bool_or(contains({{ value }}, ':')) THEN 'TIMESTAMP'
        ELSE {{ kind | literal }}
    END
    {%- endif %} AS type_{{ loop.index }},
{% endfor %}
    count(*) AS rows
FROM {{ source }}
{% endmacro %}

{% macro converted(source, types) %}
SELECT *
{% for name, type in types.items() %}
    {% set value = ("%s COLLATE NOCASE" if type == "NOCASE" else "TRY_CAST(%s AS " ~ type ~ ")") % name | identifier %}
    {{ "REPLACE (" if loop.first }}{{ value }} AS {{ name | identifier }}{{ ")" if loop.last else "," }}
{% endfor %}
FROM {{ source }}
{% endmacro %}

{# Out: whether a column's type or collation ignores letter case, and whether padding or accents. #}
{% macro equality(rows, column) %}
SELECT
{% for other in ("'A'", "'a ' UNION SELECT 'á'") %}
    (SELECT count(*) < {{ loop.index + 1 }} FROM (
        SELECT {{ column }} FROM {{ rows }} WHERE 1 = 0 UNION SELECT 'a' UNION SELECT {{ other }}
    ) AS spellings) AS {{ "ignores_case" if loop.first else "ignores_more" }}{{ "," if loop.first }}
{% endfor %}
{% endmacro %}

{% macro one_spelling(column, value) %}min({{ value }}) OVER (PARTITION BY {{ column }}){% endmacro %}

{% macro postgres_read_only() %}
SET TRANSACTION READ ONLY
{% endmacro %}

{# Plans the statement that a setting holds, and leaves its error there. #}
{% macro postgres_try() %}
DO $$ BEGIN
    EXECUTE 'EXPLAIN ' || current_setting('corrsql.held');
    PERFORM set_config('corrsql.held', '', TRUE);
EXCEPTION WHEN OTHERS THEN
    PERFORM set_config('corrsql.held', SQLERRM, TRUE);
END $$
{% endmacro %}
{% macro postgres_hold() %}SELECT set_config('corrsql.held', $1, TRUE){% endmacro %}
{% macro postgres_held() %}SELECT current_setting('corrsql.held'){% endmacro %}

{% macro postgres_money_scale() %}
SELECT scale(0::money::numeric)
{% endmacro %}

{% macro postgres_tables() %}
SELECT nspname::text, relname::text, pg_table_is_visible(pg_class.oid) AS is_visible
FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND nspname NOT IN ('pg_catalog', 'information_schema')
ORDER BY 1, 2
{% endmacro %}

{# The driver gives money in cents, pads char(n), wraps an infinite date round, and leaves the
   types that it does not know as bytes. #}
{% macro postgres_value(column, kind, is_opaque) %}
{% if kind.endswith("money") %}
{{ column }}::numeric{{ "[]" if kind.startswith("_") }}
{% elif kind in ("date", "timestamp", "timestamptz") %}
CASE {{ column }} WHEN 'infinity' THEN '9999-12-31' WHEN '-infinity' THEN '0001-01-01' ELSE {{ column }} END
{% elif is_opaque or kind.endswith(("bpchar", "citext")) or kind in ("json", "jsonb") %}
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

{# Out: whether each column holds both a fraction and a value that a double cannot hold. #}
{% macro sqlite_mixed(rows, columns) %}
SELECT
{% for column in columns %}
    coalesce(max(typeof({{ column }}) = 'real') AND max(typeof({{ column }}) <> 'real'
        AND {{ column }} NOT BETWEEN -9007199254740992 AND 9007199254740992), 0) AS mixed_{{ loop.index }}
        {{- "," if not loop.last }}
{% endfor %}
FROM {{ rows }}
{% endmacro %}

{% macro sqlite_blank_as_null(column) %}nullif({{ column }}, ''){% endmacro %}

{% macro duckdb_tables() %}
SELECT table_schema, table_name, table_schema = current_schema()
FROM information_schema.tables
WHERE table_catalog = current_database()
ORDER BY ALL
{% endmacro %}

{% macro duckdb_equality(column) %}
coalesce(min({{ column }}), 'a') = 'A', coalesce(min({{ column }}), 'a') = 'á'
{% endmacro %}

{# Arrow has no type that holds these. #}
{% macro duckdb_value(column, kind) %}
{% set single = kind.rstrip("[]") %}
{% if single in ("HUGEINT", "UHUGEINT", "BIGNUM", "BIT", "TIME WITH TIME ZONE") %}
CAST({{ column }} AS VARCHAR{{ kind.removeprefix(single) }})
{% else %}
{{ column }}
{% endif %}
{% endmacro %}

{% macro looseness(rows, name) %}
SELECT {{ duckdb_equality(name | identifier) }} FROM (SELECT * FROM {{ rows }} LIMIT 0) AS no_rows
{% endmacro %}

{# Out: a row, if some value that the column's collation takes for one is spelled in two ways. #}
{% macro two_spellings(rows, name) %}
{% set bytes = "encode(%s)" % name | identifier %}
SELECT 1 AS found FROM {{ rows }} GROUP BY {{ name | identifier }} HAVING min({{ bytes }}) <> max({{ bytes }}) LIMIT 1
{% endmacro %}
