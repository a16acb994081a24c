-- In: the numbered items. Out: each name that a result can hold, with the member that stands for
-- it in an itemset. Members follow the order of the names, and are the same in every group.
WITH names AS (
    SELECT DISTINCT name FROM {{ items }}
{% if required %}
    UNION SELECT name FROM {{ required }}
{% endif %}
)
SELECT name, {{ sets.member("row_number() OVER (ORDER BY %s)" % order | default("name ASC")) }} AS member
FROM names
