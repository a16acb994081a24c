-- A source's columns under their working names.
SELECT
{% for column in columns %}
    {{ column.sql }} AS {{ column.key }},
{% endfor %}
{% if weight %}
    {{ weight.sql }} AS weight
{% endif %}
FROM {{ source }}
