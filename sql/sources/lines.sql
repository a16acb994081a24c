{% from "sources/cells.sql" import is_present, listed, plain, ticked %}
{% from "sources/values.sql" import read %}
{% macro cell(name) %}{{ plain("source." ~ name | identifier, types.get(name, "")) }}{% endmacro %}
{% macro elements(name, prefix="") -%}
list_transform(source.{{ name | identifier }}, lambda element: {{ prefix }}{{ plain("element", types[name].rpartition("[")[0]) }})
{%- endmacro %}
{% macro prefix(name) %}{{ (name ~ "=") | literal }} || {% endmacro %}
{% set items %}
{% if separator %}
{{ listed(item[0] | identifier, separator) }}
{% elif form == "list" and types[item[0]] == "VARCHAR[]" %}
{{ cell(item[0]) }}
{% elif form == "list" %}
{{ elements(item[0]) }}
{% elif form == "named" and holds_lists %}
list_concat(
{% for name in item %}
    {{ elements(name, prefix(name)) if types[name].endswith("]") else "[" ~ prefix(name) ~ cell(name) ~ "]" }}{{ "," if not loop.last }}
{% endfor %}
)
{% elif form == "onehot" and not mixed and types[item[0]] == "VARCHAR" %}
list_where({{ headings | literal }}, list_transform(
    [{{ item | map("identifier") | join(", ") }}], lambda cell: coalesce({{ ticked("cell") | indent(4) }}, FALSE)
))
{% elif form == "onehot" %}
list_where({{ headings | literal }}, [
{% for name in item %}
    coalesce({{ is_present(cell(name), types[name]) | indent(4) }}, FALSE){{ "," if not loop.last }}
{% endfor %}
])
{% else %}
[
{% for name in item %}
    {{ prefix(name) ~ cell(name) if form == "named" else "CAST(%s AS VARCHAR)" % cell(name) if mixed else cell(name) }}{{ "," if not loop.last }}
{% endfor %}
]
{% endif %}
{% endset %}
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
{% if form == "value" %}
    {{ cell(item[0]) }} AS item
FROM {{ source }} AS source
{% else %}
    {{ ("%s" if form in ("named", "onehot") else "list_filter(%s, lambda mention: mention IS NOT NULL)") % items | trim | indent(4) }} AS item
FROM {{ source }} AS source
)
{% endif %}
