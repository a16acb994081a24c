{# A pair's counter among `counters`. An unsigned remainder is the quicker, where it fits. #}
{% macro counter(counters, narrow) -%}
{% set type = "UINTEGER" if narrow else "BIGINT" %}
CAST(row_end - partner AS {{ type }}) % CAST({{ counters }} AS {{ type }})
{%- endmacro %}
