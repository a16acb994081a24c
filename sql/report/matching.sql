{# A SELECT -> its rows with the `wanted` values. A list is wanted of a side: just those items. #}
SELECT *
FROM ({{ rows }})
WHERE TRUE
{% for name, value in wanted.items() %}
{% set column = name | identifier %}
{% if value is sequence and value is not string %}
    AND list_sort(CAST({{ column if columns[name].endswith("]") else "[" ~ column ~ "]" }} AS VARCHAR[]))
        = list_sort({{ value | map("string") | list | literal }})
{% else %}
    AND {{ column }} IS NOT DISTINCT FROM cast_to_type({{ value | literal }}, {{ column }})
{% endif %}
{% endfor %}
