-- In: splits. Out: each with one more item moved to the right. Items move in a fixed order, so no
-- split is made twice.
SELECT grp, count, {{ sets.remove("lhs", "moved") }} AS lhs, {{ sets.add("rhs", "moved") }} AS rhs,
    movable[place + 1:] AS movable
FROM (
    SELECT *, unnest(movable) AS moved, unnest(range(1, len(movable) + 1)) AS place
    FROM {{ splits }}
    WHERE {{ sets.length("lhs") }} > 1
{% if max_rhs %}
        AND {{ sets.length("rhs") }} < {{ max_rhs }}
{% endif %}
)
