{% from "search/pairs/band.sql" import band %}
-- In: the items, the leaders, their pairs that meet, and perhaps the bands of their partners.
-- Out: each leader with every later item of its group, or of those bands, even if they never meet.
SELECT one.item AS first_item, other.item AS second_item, coalesce(met.count, 0) AS count
FROM (
    SELECT * FROM {{ items }} SEMI JOIN {{ leaders }} USING (item){{ " JOIN %s USING (item)" % bands if bands }}
) AS one
JOIN {{ items }} AS other ON other.grp = one.grp AND one.item < other.item
{% if bands %}
    AND {{ band("other.mentions") }} = one.band
{% endif %}
LEFT JOIN {{ met }} AS met ON met.first_item = one.item AND met.second_item = other.item
WHERE coalesce(one.exclusive <> other.exclusive, TRUE)
