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
