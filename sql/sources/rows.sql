{% from "sources/cells.sql" import plain %}
-- In: the source's rows. Out: their own columns, and the keys of their baskets.
SELECT
{% for name in types %}
    source.{{ name | identifier }},
{% endfor %}
{% for alias, name in keys.items() %}
    {{ plain("source." ~ name | identifier, types.get(name, "")) }} AS {{ alias }}{{ "," if not loop.last }}
{% endfor %}
FROM {{ source }} AS source
