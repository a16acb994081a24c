{# A node's baskets are a string of bits, numbered within the parent that was packed. Weights are
   written in base 8, with one string to each of `planes` digits: a basket of weight 19 has three
   bits in plane 0, and two in plane 1, whose bits count 8. The last plane takes what is left.
   A plane with no basket is NULL. #}
{% macro columns(planes) -%}
{% for plane in range(planes) %}bits_{{ plane }}{{ ", " if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro shared(planes) -%}
{% for plane in range(planes) %}one.bits_{{ plane }} & other.bits_{{ plane }} AS bits_{{ plane }}{{ ", " if not loop.last }}{% endfor %}
{%- endmacro %}

{# The rows with their `count`. But for the unnest, a test of it would move into the join that makes
   the rows, and those that pass would be counted twice. #}
{% macro counted(rows, planes) -%}
(SELECT *, unnest([CAST({% for plane in range(planes) %}{{ " + %d * " % 8 ** plane if plane }}coalesce(bit_count(bits_{{ plane }}), 0){% endfor %} AS BIGINT)]) AS count FROM {{ rows }})
{%- endmacro %}

{% macro bytes(planes) -%}
{% for plane in range(planes) %}{{ " + " if plane }}coalesce(octet_length(bits_{{ plane }}), 0){% endfor %}
{%- endmacro %}
