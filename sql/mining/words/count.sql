{# A node's baskets are bits in words of 63, and a row holds a chunk of `width` words. A basket of
   weight 5 stands in plane 0 and in plane 2, whose bits count 1 and 4. A chunk lies in one plane,
   which is the remainder of its number by 64. #}
{% macro count_bits(width, one, other=none) -%}
CAST(
{% for slot in range(width) %}
        {{ "+ " if not loop.first }}{{ "CAST(" if width > 2 }}bit_count({{ one }}.word_{{ slot }}{{ " & %s.word_%d" % (other, slot) if other }}){{ " AS SMALLINT)" if width > 2 }}
{% endfor %}
    AS BIGINT) << ({{ one }}.chunk & 63)
{%- endmacro %}

{# Counts given sets by their items' words. `mentions` has a row (id, parent, item, length) for each
   item of a set. Out: id and count, for the sets that are in any basket. #}
{% macro holding_all(mentions, words, width=1) -%}
{{ _combined("bit_and", mentions, words, width, "HAVING count(*) = max(length)") }}
{%- endmacro %}

{% macro holding_any(mentions, words, width=1) -%}
{{ _combined("bit_or", mentions, words, width) }}
{%- endmacro %}

{% macro _combined(operation, mentions, words, width, having="") -%}
SELECT id, CAST(sum({{ count_bits(width, "combined") }}) AS BIGINT) AS count
FROM (
    SELECT id, chunk{% for slot in range(width) %}, {{ operation }}(word_{{ slot }}) AS word_{{ slot }}{% endfor %}

    FROM {{ mentions }} AS mentions
    JOIN {{ words }} AS words USING (parent, item)
    GROUP BY id, chunk
    {{ having }}
) AS combined
GROUP BY id
{%- endmacro %}
