{# A result's tables, as they are handed on. #}

{% macro values(rows, of) %}
SELECT DISTINCT CAST({{ of }} AS VARCHAR) FROM ({{ rows }}) WHERE {{ of }} IS NOT NULL ORDER BY 1
{% endmacro %}

{# Out: the `columns`, under their new names and with the values that are `renamed`; without the rows that
   have a `private` value. An ENUM's type would list the values of the rows that are not there. #}
{% macro rows(rows, columns, types, renamed={}, private={}) %}
SELECT
{% for name, public in columns.items() %}
{% set column = "result." ~ name | identifier %}
{% if renamed.get(name) %}
    CASE {{ column }}
{% for value, shown in renamed[name].items() %}
        WHEN {{ value | literal }} THEN {{ shown | literal }}
{% endfor %}
        ELSE {{ column }}
    END
{%- else %}
    {{ "CAST(%s AS VARCHAR)" % column if types[name].startswith("ENUM") else column }}
{%- endif %} AS {{ public | identifier }},
{% else %}
    TRUE AS withheld
{% endfor %}
FROM ({{ rows }}) AS result
WHERE TRUE
{% for name, values in private.items() if values %}
    AND NOT list_contains({{ values | literal }}, CAST(result.{{ name }} AS VARCHAR))
{% endfor %}
{% endmacro %}
