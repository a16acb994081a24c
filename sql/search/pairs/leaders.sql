-- In: the encoded items, and the least counts. Out: the items whose pairs are still to be counted.
SELECT item
FROM {{ items }} AS items
JOIN {{ groups }} AS groups USING (grp)
WHERE leads AND mentions >= groups.min_count
{% if bands %}
    AND item IN (SELECT item FROM {{ bands }})
{% endif %}
{% if tried %}
    AND item NOT IN (SELECT item FROM {{ tried }})
{% endif %}
