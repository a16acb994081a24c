{% from "sources/spelled.sql" import read %}
-- In: the source's rows. Out: those that pass the condition, perhaps with their row numbers.
{% if readings %}
-- The condition sees a file's numbers and dates, and the text as typed comes back afterwards.
SELECT *
    EXCLUDE ({% for name in readings %}corrsql_text_{{ loop.index }}{{ ", " if not loop.last }}{% endfor %})
    REPLACE ({% for name in readings %}corrsql_text_{{ loop.index }} AS {{ name | identifier }}{{ ", " if not loop.last }}{% endfor %})
FROM (
    SELECT
        * REPLACE (
        {% for name, reading in readings.items() %}
            {{ read(name | identifier, reading) | indent(12) }} AS {{ name | identifier }}{{ "," if not loop.last }}
        {% endfor %}
        ),
        {% for name in readings %}
        source.{{ name | identifier }} AS corrsql_text_{{ loop.index }}{{ "," if not loop.last }}
        {% endfor %}
{% else %}
SELECT *
FROM (
    SELECT *
{% endif %}
    {% if number %}
        , row_number() OVER () AS {{ number }}
    {% endif %}
    FROM {{ source }} AS source
) AS {{ alias | identifier }}
{% if where %}
WHERE (
{{ where }}
)
{% endif %}
