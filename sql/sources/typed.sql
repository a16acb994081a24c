{% from "sources/spelled.sql" import read %}
-- In: a file's text. Out: the same rows, with numbers and dates as such.
SELECT * REPLACE (
{% for name, reading in readings.items() %}
    {{ read(name | identifier, reading) | indent(4) }} AS {{ name | identifier }}{{ "," if not loop.last }}
{% endfor %}
)
FROM {{ source }}
