{% from "mining/rules/allowed.sql" import exclusive_column, sides %}
-- In: the encoded items and their exact counts. Out: all that a pair needs to know of an item.
SELECT item, grp, member, counts.count, mentions, n,
    {{ sides(left, right) }},
    {{ exclusive_column(exclusive) }}
FROM {{ items }} AS items
JOIN {{ counts }} AS counts USING (item)
JOIN {{ groups }} AS groups USING (grp)
