-- In: basket lists. Out: the count of each item.
{% if items is defined and items %}
SELECT item, mentions AS count FROM {{ items }}
{% else %}
SELECT item, CAST(sum(weight) AS BIGINT) AS count
FROM (SELECT weight, unnest(items) AS item FROM {{ baskets }})
GROUP BY item
{% endif %}
