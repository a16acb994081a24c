{% from "mining/packed/words.sql" import count_bits %}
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
