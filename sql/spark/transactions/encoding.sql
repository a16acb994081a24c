{# Spark's own array_distinct is quick. #}
{% from "transactions/encoding.sql" import customer_columns %}
{% macro baskets(lines, keys, weighted, grouped, with_customers) %}
SELECT {{ "grp" if grouped else "0 AS grp" }}, CAST({{ "max(weight)" if weighted else "1" }} AS BIGINT) AS weight,
    {{ customer_columns(keys) ~ "," if with_customers }}
    list_sort(array_distinct(list(item)), 'ASC') AS items
FROM {{ lines }}
GROUP BY {{ "grp, " if grouped }}{{ keys | join(", ") }}
{% endmacro %}
