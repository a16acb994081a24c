{# Refusing a search that would explode. #}

{# How many sets of at most `room` items can be made of `free` ones, the empty set included. #}
{% macro subsets(free, room=none) -%}
{% if room %}
CASE WHEN {{ room }} >= {{ free }} THEN pow(2, least({{ free }}, 200)) WHEN {{ room }} < 0 THEN 0
    ELSE list_sum(list_transform(
    range({{ room }} + 1),
    lambda size: round(exp(least(lgamma({{ free }} + 1) - lgamma(size + 1) - lgamma({{ free }} - size + 1), 200)))
)) END
{%- else %}
pow(2, least({{ free }}, 200))
{%- endif %}
{%- endmacro %}

{% macro in_words(number) -%}
CASE WHEN {{ number }} < 1e15 THEN format('{:,}', CAST({{ number }} AS BIGINT)) ELSE 'a thousand trillion' END
{%- endmacro %}

{# Out: a fault, if the `amount` is more than the `most` that the user's `limit` allows. #}
{% macro fault(amount, most, limit, what, remedies, level) %}
SELECT concat(
    'The search was stopped{{ " at level %s" % level if level }}: it would make at least ', {{ in_words("amount") }},
    ' {{ what }}, too many for the limit of ', {{ in_words(limit) }}, '. {{ remedies }}, or raise max_itemsets.'
) AS fault
FROM (SELECT CAST({{ amount | literal }} AS DOUBLE) AS amount) AS measured
WHERE amount > {{ most }}
{% endmacro %}
