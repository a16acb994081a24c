{# How many sets of at most `room` items can be made of `free` ones, the empty set included. #}
{% macro subsets(free, room=none) -%}
{% if room %}
CASE WHEN {{ room }} < 0 THEN 0 ELSE list_sum(list_transform(
    range(least({{ free }}, {{ room }}) + 1),
    lambda size: round(exp(least(lgamma({{ free }} + 1) - lgamma(size + 1) - lgamma({{ free }} - size + 1), 200)))
)) END
{%- else %}
pow(2, least({{ free }}, 200))
{%- endif %}
{%- endmacro %}

{% macro amount(number) -%}
CASE WHEN {{ number }} < 1e15 THEN format('{:,}', CAST({{ number }} AS BIGINT)) ELSE 'a thousand trillion' END
{%- endmacro %}

{% macro stopped(total, what, limit, remedies) -%}
concat(
    'The search was stopped: it would make at least ', {{ amount(total) }}, ' {{ what }}, too many for the limit of ',
    {{ amount(limit) }}, '. {{ remedies }}, or raise max_itemsets.'
)
{%- endmacro %}
