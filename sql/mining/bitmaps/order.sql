{# Of two siblings, the one with the lower turn leads. That is the rarer, which keeps families small.
   Level one is in that order already. #}
{% macro turn(count, item, depth=none) -%}
{{ "CAST(%s AS BIGINT)" % item if depth == 1 else "(least(%s, 2000000000) << 31) + %s" % (count, item) }}
{%- endmacro %}
