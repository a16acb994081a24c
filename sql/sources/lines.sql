{% from "sources/cells.sql" import is_present, listed, plain, ticked %}
{% from "sources/spelled.sql" import read %}
{% macro cell(name) %}{{ plain("source." ~ name | identifier, types.get(name, "")) }}{% endmacro %}
{% macro elements(name, prefix="") -%}
list_transform(source.{{ name | identifier }}, lambda element: {{ prefix }}{{ plain("element", types[name].rpartition("[")[0]) }})
{%- endmacro %}
{% set items %}
{% if separator %}
{{ listed(item[0] | identifier, separator) }}
{% elif form == "list" and types[item[0]] == "VARCHAR[]" %}
{{ cell(item[0]) }}
{% elif form == "list" %}
{{ elements(item[0]) }}
{% elif form == "named" %}
list_concat(
{% for name in item %}
    {% set prefix = (name ~ "=") | literal ~ " || " %}
    {{ elements(name, prefix) if types[name].endswith("]") else "[" ~ prefix ~ cell(name) ~ "]" }}{{ "," if not loop.last }}
{% endfor %}
)
{% elif form == "onehot" and not mixed and types[item[0]] == "VARCHAR" %}
list_transform(
    [{{ item | map("identifier") | join(", ") }}],
    lambda cell, position: CASE WHEN {{ ticked("cell") | indent(4) }} THEN {{ headings | literal }}[position] END
)
{% else %}
[
{% for name in item %}
    {% if form == "fields" %}
    {{ "CAST(%s AS VARCHAR)" % cell(name) if mixed else cell(name) }}{{ "," if not loop.last }}
    {% else %}
    CASE WHEN {{ is_present(cell(name), types[name]) | indent(4) }} THEN {{ headings[loop.index0] | literal }} END{{ "," if not loop.last }}
    {% endif %}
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
    list_filter({{ items | trim | indent(4) }}, lambda mention: mention IS NOT NULL) AS item
FROM {{ source }} AS source
)
{% endif %}
