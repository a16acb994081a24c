{% from "sources/cells.sql" import plain %}
{% from "sources/values.sql" import read %}
{# The rows of a source of baskets. #}

{% macro selected(source, alias, number, readings, expression, name) %}
-- In: the source's rows. Out: all of them, with the user's expression as the column `name`; or if
-- it has no name, those that meet it. They may be given their row numbers first.
SELECT *
{% if readings %}
    -- The user's SQL sees a file's numbers and dates, and the text as typed comes back afterwards.
    EXCLUDE ({% for name in readings %}corrsql_text_{{ loop.index }}{{ ", " if not loop.last }}{% endfor %})
    REPLACE ({% for name in readings %}
        corrsql_text_{{ loop.index }} AS {{ name | identifier }}{{ ", " if not loop.last }}{% endfor %})
{% endif %}
{% if name %}
, (
{{ expression }}
) AS {{ name }}
{% endif %}
FROM (
    SELECT *
    {% if readings %}
        REPLACE (
        {% for name, reading in readings.items() %}
            {{ read(name | identifier, reading) }} AS {{ name | identifier }}{{ "," if not loop.last }}
        {% endfor %}
        )
    {% endif %}
    {% for name in readings %}
        , source.{{ name | identifier }} AS corrsql_text_{{ loop.index }}
    {% endfor %}
    {% if number %}
        , row_number() OVER () AS {{ number }}
    {% endif %}
    FROM {{ source }} AS source
) AS {{ alias | identifier }}
{% if expression and not name %}
WHERE (
{{ expression }}
)
{% endif %}
{% endmacro %}

{% macro rows(source, names, types, added) %}
-- In: the selected rows. Out: the source's own columns, and the `added` ones under their aliases.
SELECT
{% for name in names %}
    source.{{ name | identifier }},
{% endfor %}
{% for alias, name in added.items() %}
    {{ plain("source." ~ name | identifier, types[name]) }} AS {{ alias }}{{ "," if not loop.last }}
{% endfor %}
FROM {{ source }} AS source
{% endmacro %}

{% macro of_lists(mentions, baskets) %}
-- In: the items of a Python list of baskets, by position. Out: one list a basket, in order.
SELECT list(mentions.item) FILTER (mentions.item IS NOT NULL) AS items
FROM range({{ baskets }}) AS baskets (position)
LEFT JOIN {{ mentions }} AS mentions USING (position)
GROUP BY position
ORDER BY position
{% endmacro %}

{% macro named_ticks(ticks, names) %}
-- In: a matrix's ticks, by position and code, and each code's item. Out: position, item.
SELECT position, item FROM {{ ticks }} JOIN {{ names }} USING (code)
{% endmacro %}

{% macro beside(others, lists) %}
-- In: two tables with the same rows in the same order. Out: the columns of both.
SELECT others.*, lists.items AS corrsql_items FROM {{ others }} AS others POSITIONAL JOIN {{ lists }} AS lists
{% endmacro %}
