-- In: numbered itemsets, and the items allowed on each side. Out: for each, if it is confident, the
-- split with all that can stand there on the left, and how many of those may yet move to the right.
WITH split AS (
{% if left %}
    SELECT wholes.grp, wholes.count, lhs.id, lhs.members, lhs.count AS lhs_count, lhs.length, others
    FROM (
        SELECT known.grp, known.count, {{ sets.common("known.members", "allowed.members") }} AS members,
            {{ sets.minus("known.members", "allowed.members") }} AS others
        FROM {{ known }} AS known, {{ left }} AS allowed
    ) AS wholes
    JOIN {{ known }} AS lhs ON lhs.grp = wholes.grp AND lhs.members = wholes.members
{% else %}
    SELECT *, count AS lhs_count FROM {{ known }}
{% endif %}
)
SELECT split.grp, split.count, split.id AS lhs, rhs.id AS rhs, split.lhs_count, rhs.count AS rhs_count,
    split.length AS lhs_length, rhs.length AS rhs_length,
    CAST({{ sets.length(sets.common("split.members", "allowed.members")) if right else "split.length" }} AS INTEGER) AS movable
FROM split
JOIN {{ known }} AS rhs ON rhs.grp = split.grp AND {{ "rhs.members = others" if left else "rhs.length = 0" }}
{% if right %}
CROSS JOIN {{ right }} AS allowed
{% endif %}
WHERE split.length > 0 AND CAST(split.count AS DOUBLE) / split.lhs_count >= {{ min_confidence }}
{% if right %}
    AND {{ sets.holds("allowed.members", "rhs.members") }}
{% endif %}
{% if max_rhs %}
    AND rhs.length <= {{ max_rhs }}
{% endif %}
