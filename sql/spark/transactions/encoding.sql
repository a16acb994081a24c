{# Spark's own array_distinct is quick. #}
{% macro baskets(lines, keys, weighted, grouped) %}
SELECT {{ "grp" if grouped else "0 AS grp" }}, CAST({{ "max(weight)" if weighted else "1" }} AS BIGINT) AS weight,
    list_sort(array_distinct(list(item)), 'ASC') AS items
FROM {{ lines }}
GROUP BY {{ "grp, " if grouped }}{{ keys | join(", ") }}
{% endmacro %}
