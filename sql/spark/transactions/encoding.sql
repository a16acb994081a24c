{# Spark's own array_distinct is quick. #}
{% from "transactions/encoding.sql" import customer_columns %}
{% macro baskets(lines, shape, with_customers) %}
SELECT {{ "grp" if shape.grouped else "0 AS grp" }},
    CAST({{ "max(weight)" if shape.weighted else "1" }} AS BIGINT) AS weight,
    {{ customer_columns(shape.keys) ~ "," if with_customers }}
    list_sort(array_distinct(list(item)), 'ASC') AS items
FROM {{ lines }}
GROUP BY {{ "grp, " if shape.grouped }}{{ shape.keys | join(", ") }}
{% endmacro %}
