{% from "mining/packed/words.sql" import count_bits %}
-- In: one level's words. Out: Apriori's join, counted: for each two nodes with one parent, the
-- baskets that hold both. Only the candidates that may be frequent are kept.
WITH shared AS (
    SELECT one.node AS parent, other.node AS sibling, {{ count_bits(width, "one", "other") }} AS count
    FROM {{ left }} AS one
    JOIN {{ words }} AS other ON other.parent = one.parent AND other.chunk = one.chunk AND one.node < other.node
{% if leaders %}
        AND one.node <= {{ leaders }}
{% endif %}
{% if slices > 1 %}
        AND one.node % {{ slices }} = {{ slice }}
{% endif %}
)
SELECT parent, sibling, CAST(sum(count) AS BIGINT) AS count
FROM shared
WHERE count > 0
GROUP BY parent, sibling
HAVING sum(count) >= {{ least_count }}
