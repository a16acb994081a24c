{# In Spark's own SQL, and not translated: a source's rows that pass the user's condition, with
   the user's expressions. #}
{% macro filtered(source, alias, where, added) %}
SELECT *
{% for name, expression in added.items() %}
, (
{{ expression }}
) AS {{ name }}
{% endfor %}
FROM {{ source }} AS `{{ alias }}`
{% if where %}
WHERE (
{{ where }}
)
{% endif %}
{% endmacro %}
