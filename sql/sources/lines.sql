{% from "sources/cells.sql" import is_present, listed, plain, ticked %}
{% from "sources/records.sql" import item as record_item %}
{% from "sources/ticks.sql" import items as ticked_items %}
{% from "sources/values.sql" import read %}
{% macro lines(source, form, item, has_item, columns, types, headings, readings, records,
    field_type, separator, holds_lists, by_place, mixed, customer, time, time_reading, is_dated) %}
{% macro cell(name) %}{{ plain("source." ~ name | identifier, types.get(name, "")) }}{% endmacro %}
{% macro elements(name, prefix="") -%}
list_transform(source.{{ name | identifier }},
    lambda element: {{ prefix }}{{ plain("element", types[name].rpartition("[")[0]) }})
{%- endmacro %}
{% macro prefix(name) %}{{ (name ~ "=") | literal }} || {% endmacro %}
{% set ranges = records.ranges if records %}
{% macro named(name, heading) -%}
{{ record_item(name, types[name], heading, records, ranges) if records else prefix(name) ~ cell(name) }}
{%- endmacro %}
{# Padding with NaN makes floats of some columns of codes, and 103.0 is then 103. #}
{% macro field(name) -%}
{% if field_type == "VARCHAR" and types[name] in ("FLOAT", "DOUBLE") -%}
regexp_replace(CAST({{ cell(name) }} AS VARCHAR), '[.]0$', '')
{%- else -%}
{{ "CAST(%s AS %s)" % (cell(name), field_type) if field_type else cell(name) }}
{%- endif %}
{%- endmacro %}
{% set items %}
{% if separator %}
{{ listed(item[0] | identifier, separator) }}
{% elif form == "list" and types[item[0]] == "VARCHAR[]" %}
{{ cell(item[0]) }}
{% elif form == "list" %}
{{ elements(item[0]) }}
{% elif form in ("named", "records") and holds_lists %}
list_concat(
{% for name in item %}
    {{ elements(name, prefix(name)) if types[name].endswith("]")
        else "[" ~ named(name, headings[loop.index0]) ~ "]" }}{{ "," if not loop.last }}
{% endfor %}
)
{% elif by_place %}
{{ ticked_items(by_place) }}
{% elif form == "onehot" and not mixed and types[item[0]] == "VARCHAR" %}
list_where({{ headings | literal }}, list_transform(
    [{{ item | map("identifier") | join(", ") }}], lambda cell: coalesce({{ ticked("cell") }}, FALSE)
))
{% elif form == "onehot" %}
list_where({{ headings | literal }}, [
{% for name in item %}
    coalesce({{ is_present(cell(name), types[name]) }}, FALSE){{ "," if not loop.last }}
{% endfor %}
])
{% else %}
[
{% for name in item %}
    {{ named(name, headings[loop.index0]) if form in ("named", "records") else field(name) }}{{ "," if not loop.last }}
{% endfor %}
]
{% endif %}
{% endset %}
{% set mentions = cell(item[0]) if form == "value" else items | trim if form in ("named", "records", "onehot")
    else "list_filter(%s, lambda mention: mention IS NOT NULL)" % items | trim %}
-- In: the source's rows. Out: one row per mention of an item in a basket.
{% if form != "value" %}
-- A row with no item gives one NULL, which keeps its basket in the count.
SELECT * REPLACE (unnest(CASE WHEN len(item) > 0 THEN item ELSE [NULL] END) AS item)
FROM (
{% endif %}
SELECT
{% for alias, name in columns.items() %}
    {{ read(name | identifier, readings[alias]) if alias in readings else cell(name) }} AS {{ alias }},
{% endfor %}
{% if customer %}
    CASE WHEN {% for name in customer %}{{ cell(name) }} IS NOT NULL{{ " AND " if not loop.last }}{% endfor %}
        THEN CAST(hash(
        {% for name in customer %}
            {{ cell(name) }}{{ ", " if not loop.last }}
        {% endfor %}
        ) >> 1 AS BIGINT)
    END AS customer,
{% endif %}
{% if time %}
    CAST({{ read(cell(time), time_reading) if time_reading else cell(time) }}
        AS {{ "TIMESTAMP" if is_dated else "BIGINT" }}) AS "time",
{% endif %}
    {{ ("CASE WHEN %s THEN %s END" % (cell(has_item), mentions) if has_item else mentions) }} AS item
FROM {{ source }} AS source
{% if form != "value" %}
)
{% endif %}
{% endmacro %}
