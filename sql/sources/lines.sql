-- In: the source's rows. Out: one row per mention of an item in a basket.
SELECT
{% for alias, column in columns.items() %}
    {{ column | identifier }} AS {{ alias }}{{ "," if not loop.last }}
{% endfor %}
FROM {{ source }}
{% if where %}
WHERE (
    {{ where }}
)
{% endif %}
