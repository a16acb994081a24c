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

{% macro is_single(n) %}count(CASE WHEN least_{{ n }} <> greatest_{{ n }} THEN 1 END) = 0{% endmacro %}
{% macro partly_filled(n) %}count(CASE WHEN filled_{{ n }} BETWEEN 1 AND lines - 1 THEN 1 END){% endmacro %}

{# Out: whether each column has gaps, and never two values in a basket nor one on all of several lines. #}
{% macro sparse(source, keys, names) %}
SELECT
{% for name in names %}
    {% set n = loop.index %}
    {{ is_single(n) }} AND sum(filled_{{ n }}) < sum(lines)
        AND count(CASE WHEN filled_{{ n }} = lines AND lines > 1 THEN 1 END) <= {{ partly_filled(n) }}
        AS is_sparse_{{ n }}{{ "," if not loop.last }}
{% endfor %}
FROM ({{ baskets(source, keys, names) }}) AS baskets
{% endmacro %}

{# Out: three lists. A column is single if no basket has two values of it, and partial if any has it on just some lines.
   An anchor is single, is partial in at least half of the baskets of several lines, and differs between baskets. #}
{% macro evidence(source, keys, names) %}
SELECT [{% for name in names %}{{ is_single(loop.index) }}{{ ", " if not loop.last }}{% endfor %}] AS is_single,
    [{% for name in names %}{{ partly_filled(loop.index) }} > 0{{ ", " if not loop.last }}{% endfor %}] AS is_partial, [
{% for name in names %}
    {% set n = loop.index %}
    {{ is_single(n) }} AND coalesce(min(least_{{ n }}) <> max(greatest_{{ n }}), FALSE)
        AND 2 * {{ partly_filled(n) }} >= greatest(count(CASE WHEN lines > 1 THEN 1 END), 1){{ "," if not loop.last }}
{% endfor %}
] AS is_anchor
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

{# Out: the source's rows, with each of the `fields` on all of a basket's lines, and as it was under its other name. #}
{% macro filled(source, keys, fields, names) %}
{% set basket = keys | map("identifier") | join(", ") %}
SELECT
{% for name in names %}
    {% set column = "source." ~ name | identifier %}
    {% if name in fields %}
    {{ column }} AS {{ fields[name] }}, max({{ column }}) OVER (PARTITION BY {{ basket }})
    {%- else %}
    {{ column }}
    {%- endif %} AS {{ name | identifier }}{{ "," if not loop.last }}
{% endfor %}
FROM {{ source }} AS source
{% endmacro %}
