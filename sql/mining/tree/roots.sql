-- In: the groups. Out: the root of each one's prefix tree: the itemset that every searched basket
-- holds, if that is frequent. Roots are the only nodes with negative numbers.
{% if lines %}
WITH baskets AS (
    SELECT grp, {{ "max(weight)" if weighted else "1" }} AS weight
    FROM {{ lines }}
    GROUP BY grp, {{ keys | join(", ") }}
),
held AS (SELECT grp, CAST(sum(weight) AS BIGINT) AS count FROM baskets GROUP BY grp)
{% else %}
WITH held AS (SELECT grp, n AS count FROM {{ groups }})
{% endif %}
SELECT -1 - grp AS node, grp, count, min_count
FROM held
JOIN {{ groups }} AS groups USING (grp)
WHERE count >= min_count
