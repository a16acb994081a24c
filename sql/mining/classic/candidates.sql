-- In: the frequent itemsets of {{ length - 1 }}. Out: apriori-gen's candidates of {{ length }}. Join: two sets that
-- differ in their last item. Prune: every other subset must be frequent too.
WITH joined AS (
    SELECT one.node AS parent, other.node AS sibling,
        {% for place in range(1, length) %}one.item_{{ place }}, {% endfor %}other.item_{{ length - 1 }} AS item_{{ length }}
    FROM {{ large }} AS one
    JOIN {{ large }} AS other ON other.parent = one.parent AND one.item_{{ length - 1 }} < other.item_{{ length - 1 }}
{% if leaders %}
    WHERE one.item_1 <= {{ leaders }}
{% endif %}
)
SELECT row_number() OVER () AS candidate, *
FROM joined
{% for omitted in range(1, length - 1) if prune %}
{# A subset without an anchor was never searched for, so its absence proves nothing. #}
{{ "WHERE" if loop.first else "AND" }} ({{ "item_2 > %d OR " % leaders if leaders and loop.first }}EXISTS (
    SELECT 1 FROM {{ large }} AS subset
    WHERE {% for place in range(1, length + 1) if place != omitted %}{{ " AND " if not loop.first }}subset.item_{{ loop.index }} = joined.item_{{ place }}{% endfor %}

))
{% endfor %}
