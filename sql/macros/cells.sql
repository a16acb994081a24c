{# A macro cannot see the types of the user's columns, so these serve for any type. #}
{% macro cell(column) %}source.{{ column.identifier }}{% endmacro %}

{# NaN is a missing value. For other types the optimiser drops the test. #}
{% macro plain(value) -%}
CASE WHEN typeof({{ value }}) IN ('FLOAT', 'DOUBLE') AND ends_with(CAST({{ value }} AS VARCHAR), 'nan') THEN NULL ELSE {{ value }} END
{%- endmacro %}

{# ORDER BY terms by which an ENUM sorts as text. #}
{% macro ascending(value) -%}
CASE WHEN starts_with(typeof({{ value }}), 'ENUM') THEN CAST({{ value }} AS VARCHAR) END ASC, {{ value }} ASC
{%- endmacro %}

{% macro packed(columns) -%}
struct_pack({% call(column) columns.each(", ") %}{{ column.identifier }} := {{ plain(cell(column)) }}{% endcall %})
{%- endmacro %}

{# The names of the source's columns, as `column_name`. #}
{% macro columns(source) %}(DESCRIBE SELECT * FROM {{ source }}){% endmacro %}

{# What starts the items of a column, which is named as the source spells it. #}
{% macro prefix(source, column) -%}
(SELECT min(column_name) || '=' FROM {{ columns(source) }} WHERE lower(column_name) = lower({{ column.literal }}))
{%- endmacro %}
