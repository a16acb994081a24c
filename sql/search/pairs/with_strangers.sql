-- In: the items, and the pairs that meet. Out: every two items of a group, even if they never meet.
SELECT one.item AS first_item, other.item AS second_item, coalesce(met.count, 0) AS count
FROM {{ items }} AS one
JOIN {{ items }} AS other ON other.grp = one.grp AND one.item < other.item
LEFT JOIN {{ met }} AS met ON met.first_item = one.item AND met.second_item = other.item
WHERE coalesce(one.exclusive <> other.exclusive, TRUE)
{% if leaders %}
    AND one.item <= {{ leaders }}
{% endif %}
