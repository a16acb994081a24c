{# A basket's fields, such as an order's status, which some exports write on only one of its lines. #}

{# Out: for each basket, its `lines`; and for each column, how many are filled, and its least and greatest value. #}
{% macro baskets(source, keys, names) %}
SELECT count(*) AS lines
{% for name in names | map("identifier") %}
    , count({{ name }}) AS filled_{{ loop.index }}, min({{ name }}) AS least_{{ loop.index }},
    max({{ name }}) AS greatest_{{ loop.index }}
{% endfor %}
FROM {{ source }} AS source
WHERE {{ keys | map("identifier") | join(" IS NOT NULL AND ") }} IS NOT NULL
GROUP BY {{ keys | map("identifier") | join(", ") }}
{% endmacro %}

{# A column is single if no basket has two values of it. A basket is partly filled if some of its lines lack it. #}
{% macro is_single(n) %}count(CASE WHEN least_{{ n }} <> greatest_{{ n }} THEN 1 END) = 0{% endmacro %}
{% macro partly_filled(n) %}count(CASE WHEN filled_{{ n }} BETWEEN 1 AND lines - 1 THEN 1 END){% endmacro %}

{# Out: whether each column passes a test:
   - single;
   - possible, on some first rows: it is single and has gaps, and baskets are more often partly filled than wholly;
   - partial: it is single, and some basket is partly filled;
   - anchor: it is single, differs between baskets, and nine in ten of those with several lines are partly filled. #}
{% macro passing(source, keys, names, test) %}
SELECT
{% for name in names %}
    {% set n = loop.index %}
    {{ is_single(n) }}
    {% if test == "possible" %}
        AND sum(filled_{{ n }}) < sum(lines)
        AND count(CASE WHEN filled_{{ n }} = lines AND lines > 1 THEN 1 END) <= {{ partly_filled(n) }}
    {% elif test == "partial" %}
        AND {{ partly_filled(n) }} > 0
    {% elif test == "anchor" %}
        AND min(least_{{ n }}) <> max(greatest_{{ n }})
        AND {{ partly_filled(n) }} >= 0.9 * greatest(count(CASE WHEN lines > 1 THEN 1 END), 1)
    {% endif %}
        AS passes_{{ n }}{{ "," if not loop.last }}
{% endfor %}
FROM ({{ baskets(source, keys, names) }}) AS baskets
{% endmacro %}

{# Out: for each column, the lines on which it stands without an anchor. #}
{% macro strays(source, anchors, names) %}
SELECT
{% for name in names %}
    count({{ name | identifier }}) AS strays_{{ loop.index }}{{ "," if not loop.last }}
{% endfor %}
FROM {{ source }} AS source
WHERE TRUE{% for name in anchors %} AND {{ name | identifier }} IS NULL{% endfor %}

{% endmacro %}

{# Out: the source's rows, with each of the `fields` on all of a basket's lines. #}
{% macro filled(source, keys, fields, names) %}
{% set basket = keys | map("identifier") | join(", ") %}
SELECT
{% for name in names %}
    {% set column = "source." ~ name | identifier %}
    {{ "max(%s) OVER (PARTITION BY %s)" % (column, basket) if name in fields else column }}
        AS {{ name | identifier }}{{ "," if not loop.last }}
{% endfor %}
FROM {{ source }} AS source
{% endmacro %}
