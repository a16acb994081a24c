{# A node's baskets are a string of bits, numbered within the parent that was packed. Weights are
   written in base 8, with one string to each of `planes` digits: a basket of weight 19 has three
   bits in plane 0, and two in plane 1, whose bits count 8. The last plane takes what is left.
   A plane with no basket is NULL. #}
{% macro columns(planes) -%}
{% for plane in range(planes) %}bits_{{ plane }}{{ ", " if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro count(planes) -%}
CAST({% for plane in range(planes) %}{{ " + %d * " % 8 ** plane if plane }}coalesce(bit_count(bits_{{ plane }}), 0){% endfor %} AS BIGINT)
{%- endmacro %}

{% macro bytes(planes) -%}
{% for plane in range(planes) %}{{ " + " if plane }}coalesce(octet_length(bits_{{ plane }}), 0){% endfor %}
{%- endmacro %}
