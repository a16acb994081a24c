{# Baskets of few items as bit masks, in which equal ones are cheap to merge.

   Each of a group's items has a `place`, from 0 in the order of search. A mask is `width` columns, such
   as items_0 and items_1, with 63 places each. #}

{# The text once for each word, whose number stands for #. #}
{% macro words(width, text, separator=", ") -%}
{% for word in range(width) %}{{ separator if word }}{{ text.replace("#", word | string) }}{% endfor %}
{%- endmacro %}

{% macro is_not_empty(width, mask) %}({{ words(width, "(%s)" % mask, " | ") }}) <> 0{% endmacro %}
{% macro length(width, mask) %}({{ words(width, "CAST(bit_count(%s) AS INTEGER)" % mask, " + ") }}){% endmacro %}

{# The mask of one place, and that of all the later ones. #}
{% macro bit(place) -%}
CASE WHEN {{ place }} // 63 = # THEN CAST(1 AS BIGINT) << ({{ place }} % 63) ELSE 0 END
{%- endmacro %}
{% macro later(place) -%}
CASE WHEN {{ place }} // 63 = # THEN ~((({{ bit(place) }}) - 1) | ({{ bit(place) }}))
    WHEN {{ place }} // 63 < # THEN -1 ELSE 0 END
{%- endmacro %}

{# Out: item, grp, name, place, and its mask `bit`. #}
{% macro places(items, width) %}
SELECT *, {{ words(width, bit("place") ~ " AS bit_#") }}
FROM (
    SELECT item, grp, name, CAST(row_number() OVER (PARTITION BY grp ORDER BY item ASC) - 1 AS INTEGER) AS place
    FROM {{ items }}
) AS placed
{% endmacro %}

{# Out: grp, weight, and the mask `items`. #}
{% macro merged(lines, shape, places, width) %}
{% set group = "lines.grp, " if shape.grouped else "" %}
WITH gathered AS (
    SELECT {{ group }}{{ "max(weight)" if shape.weighted else "1" }} AS weight,
        {{ words(width, "bit_or(bit_#) AS items_#") }}
    FROM {{ lines }} AS lines
    JOIN {{ places }} AS places ON places.name = lines.item{{ " AND places.grp = lines.grp" if shape.grouped }}
    GROUP BY {{ group }}{{ shape.keys | join(", ") }}
)
SELECT {{ "grp" if shape.grouped else "0 AS grp" }}, CAST(sum(weight) AS BIGINT) AS weight,
    {{ words(width, "items_#") }}
FROM gathered
GROUP BY {{ "grp, " if shape.grouped }}{{ words(width, "items_#") }}
{% endmacro %}

{# Out: grp, weight, and `items` as a list. #}
{% macro baskets_as_lists(baskets, places, width) %}
WITH catalogue AS (SELECT grp, list(item ORDER BY item ASC) AS numbers FROM {{ places }} GROUP BY grp)
SELECT grp, weight, flatten([{{ words(width,
    "list_filter(numbers[63 * # + 1:63 * # + 63], lambda item, place: (items_# >> (place - 1)) & 1 = 1)") }}]) AS items
FROM {{ baskets }} AS baskets
JOIN catalogue USING (grp)
{% endmacro %}

{# A mask's places are found by its digits of seven bits. Out: the `key` of each value of each digit, with each
   `place` that it holds, and that one's masks `bit` and `later`. #}
{% macro lookup(width) %}
SELECT *, {{ words(width, bit("place") ~ " AS bit_#") }}, {{ words(width, later("place") ~ " AS later_#") }}
FROM (
    SELECT CAST(digit * 128 + bits AS INTEGER) AS key, CAST(digit * 7 + shift AS INTEGER) AS place
    FROM range({{ 9 * width }}) AS digits (digit), range(128) AS patterns (bits), range(7) AS shifts (shift)
    WHERE (bits >> shift) & 1 = 1
) AS placed
{% endmacro %}

{# After FROM: each of the rows once for each place of its `mask`, with the lookup's columns. #}
{% macro by_place(rows, mask, layout) -%}
(
    SELECT *, CAST(digit * 128 + bits AS INTEGER) AS key
    FROM (
        SELECT *, (CASE word {{ words(layout.width, "WHEN # THEN " ~ mask, " ") }} END >> shift) & 127 AS bits
        FROM {{ rows }} AS masks, (
            SELECT digit, digit // 9 AS word, digit % 9 * 7 AS shift
            FROM (SELECT unnest(range(({{ layout.most_items }} + 6) // 7)) AS digit) AS numbers
        ) AS digits
    ) AS digits
    WHERE bits <> 0
) AS digits
JOIN {{ layout.lookup }} AS lookup USING (key)
{%- endmacro %}
