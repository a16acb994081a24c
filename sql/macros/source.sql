{# Reads the user's table in a macro, which cannot see the types of its columns. Several columns that
   name a basket, a group or a stratum are held as one struct. #}
{% macro cell(column) %}source.{{ column | identifier }}{% endmacro %}

{# NaN is a missing value. For other types the optimiser drops the test. #}
{% macro plain(value) -%}
CASE WHEN typeof({{ value }}) IN ('FLOAT', 'DOUBLE') AND ends_with(CAST({{ value }} AS VARCHAR), 'nan') THEN NULL
    ELSE {{ value }} END
{%- endmacro %}

{% macro packed(columns) -%}
struct_pack({% call(column) each(columns, ", ") %}{{ cell(column) }}{% endcall %})
{%- endmacro %}

{% macro packed_plain(columns) -%}
struct_pack({% call(column) each(columns, ", ") %}{{ column | identifier }} := {{ plain(cell(column)) }}{% endcall %})
{%- endmacro %}

{# The same for columns or expressions, which `written` tells apart. Each is named as it was given. #}
{% macro packed_values(names, written, without_nan) -%}
struct_pack({% call(name) each(names, ", ") %}{% set value = written(name) or cell(name) %}{{ name | identifier ~ " := "
    if without_nan or written(name) }}{{ plain(value) if without_nan else value }}{% endcall %})
{%- endmacro %}

{% macro columns(source) %}(DESCRIBE SELECT * FROM {{ source }}){% endmacro %}

{# `query` takes nothing but a single SELECT. #}
{% macro source(source, is_select) %}
SELECT * FROM {{ "query" if is_select else "query_table" }}({{ source | literal }})
{% endmacro %}

{# Out: the columns in use, under our names, with the item columns in `cells`. For `auto`, a cause that was not named
   is NULL. #}
{% macro rows(source, basket, several_keys, item, weight, by, strata, customer, across, within, written, factors,
    label, time, auto) %}
SELECT
{% if not basket %}
    row_number() OVER () AS basket_1,
{% elif several_keys %}
    CASE WHEN {% call(column) each(basket, " AND ") %}{{ plain(cell(column)) }} IS NOT NULL
    {% endcall %} THEN {{ packed_plain(basket) }} END AS basket_1,
{% else %}
    {% call(column) each(basket, "") %}{{ plain(cell(column)) }}{% endcall %} AS basket_1,
{% endif %}
{% if by %}
    {{ packed_values(by, written, false) }} AS group_1,
{% endif %}
{% if customer %}
    CASE WHEN {% call(column) each(customer, " AND ") %}{{ plain(cell(column)) }} IS NOT NULL
    {% endcall %} THEN CAST(hash({{ packed(customer) }}) >> 1 AS BIGINT) END AS customer,
{% elif auto %}
    CAST(NULL AS BIGINT) AS customer,
{% endif %}
{% if auto or time %}
    CAST({{ (written(time) or cell(time)) if time else "NULL" }} AS TIMESTAMP) AS "time",
{% endif %}
{% if factors %}
    {% call(column) each(factors, " * ") %}coalesce(TRY_CAST({{ cell(column) }} AS DOUBLE),
        CASE WHEN {{ cell(column) }} IS NOT NULL
            THEN error(concat('value must be numbers, but a line has ''', {{ cell(column) }}, '''.')) END
    ){% endcall %} AS value_1,
{% endif %}
{% if label %}
    {{ cell(label) }} AS label_1,
{% endif %}
{% if across %}
    {{ cell(across) }} AS across_1,
{% endif %}
{% if within %}
    {{ cell(within) }} AS within_1,
{% endif %}
{% if weight %}
    CAST({{ cell(weight) }} AS DOUBLE) AS weight,
{% endif %}
    {{ packed_values(strata, written, true) if strata else 0 }} AS stratum_1, {{ packed(item) }} AS cells
FROM {{ source }} AS source
{% endmacro %}

{# Out: a row for each mention of an item in a basket. A recursive unnest takes a list's elements, and
   any other value as it is; the one beside it keeps a row whose list is empty. #}
{% macro lines(source, rows, item, several) %}
{% call(column) each(item, "UNION ALL ") %}
SELECT * EXCLUDE (cells, mention, kept),
{% if several %}
    (SELECT min(column_name) || '=' FROM {{ columns(source) }} WHERE lower(column_name) = lower({{ column | literal }}))
    || CAST({{ plain("mention") }} AS VARCHAR) AS item
{% else %}
    {{ plain("mention") }} AS item
{% endif %}
FROM (
    SELECT *, unnest([cells[{{ column | literal }}]], recursive := TRUE) AS mention,
        unnest([[1]], recursive := TRUE) AS kept
    FROM {{ rows }}
)
{% endcall %}
{% endmacro %}

{# Out: what starts the items of each item column, which is named as the source spells it. #}
{% macro prefixes(source, item) %}
SELECT list(column_name || '=') FROM {{ columns(source) }}
WHERE lower(column_name) IN (SELECT lower(unnest({{ item | literal }})))
{% endmacro %}

{# Out: the `fault`, if the items `are` lists; or if they are not. #}
{% macro list_fault(source, item, fault, are=true) %}
SELECT {{ fault | literal }} AS fault
FROM (SELECT * FROM {{ source }} LIMIT 1) AS source
WHERE {{ "NOT " if not are }}ends_with(
    typeof({% call(column) each(item, "") %}{{ cell(column) }}{% endcall %}), ']'
)
{% endmacro %}

{% macro json_fault(source, item) %}
SELECT 'A macro takes a list of items, and not JSON. Mine a SELECT that has column ->> ''$[*]''.' AS fault
FROM {{ source }} AS source
WHERE {% call(column) each(item, " OR ") %}
    (typeof({{ cell(column) }}) = 'JSON' AND starts_with(CAST({{ cell(column) }} AS VARCHAR), '[')){% endcall %}

LIMIT 1
{% endmacro %}

{% macro size_fault(source) %}
SELECT 'To a macro, basket_size is the number of a basket''s items, but the source has a column of that name. '
    || 'Rename it in a view.' AS fault
FROM {{ columns(source) }}
WHERE lower(column_name) = 'basket_size'
{% endmacro %}
