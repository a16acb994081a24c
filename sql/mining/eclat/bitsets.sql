{# A tid bitset: the baskets of a node as a string of bits, numbered within its projection. Weights are
   written in base 8, with one string to each of `planes` digits: a basket of weight 19 has three
   bits in plane 0, and two in plane 1, whose bits count 8. The last plane takes what is left.
   A plane with no basket is NULL. #}
{% macro columns(planes) -%}
{% for plane in range(planes) %}bits_{{ plane }}{{ ", " if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro shared(planes) -%}
{% for plane in range(planes) %}
    one.bits_{{ plane }} & other.bits_{{ plane }} AS bits_{{ plane }}{{ ", " if not loop.last }}{% endfor %}
{%- endmacro %}

{# The rows with their `count`. But for the unnest, a test of it would move into the join that makes
   the rows, and those that pass would be counted twice. #}
{% macro counted(rows, planes) -%}
(SELECT *, unnest([CAST({% for plane in range(planes) %}
    {{ " + %d * " % 8 ** plane if plane }}coalesce(bit_count(bits_{{ plane }}), 0){% endfor %} AS BIGINT)]) AS count
    FROM {{ rows }})
{%- endmacro %}

{% macro bytes(planes) -%}
{% for plane in range(planes) %}{{ " + " if plane }}coalesce(octet_length(bits_{{ plane }}), 0){% endfor %}
{%- endmacro %}

{# Of two siblings, the one with the lower turn comes first. That is the rarer, which keeps families
   small. Level one is in that order already. #}
{% macro turn(count, item, depth=none) -%}
{{ "CAST(%s AS BIGINT)" % item if depth == 1 else "(least(%s, 2000000000) << 31) + %s" % (count, item) }}
{%- endmacro %}

{# What a candidate takes besides its bits. #}
{% set row_bytes = 100 %}
