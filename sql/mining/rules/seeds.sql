-- In: frequent itemsets, and the items allowed on each side. Out: for each, the split with all
-- that can stand there on the left, and the items that may yet move to the right.
WITH split AS (
{% if left %}
    SELECT grp, count, {{ sets.minus("itemsets.members", "allowed.members") }} AS rhs, itemsets.members
    FROM {{ itemsets }} AS itemsets, {{ left }} AS allowed
{% else %}
    SELECT grp, count, {{ sets.empty() }} AS rhs, members FROM {{ itemsets }}
{% endif %}
),
sides AS (
    SELECT grp, count, {{ sets.minus("members", "rhs") if left else "members" }} AS lhs, rhs
    FROM split
    WHERE {{ sets.length("members") }} > 1
),
choices AS (
{% if right %}
    SELECT sides.*, {{ sets.minus("lhs", "allowed.members") }} AS fixed FROM sides, {{ right }} AS allowed
    WHERE {{ sets.length(sets.minus("rhs", "allowed.members")) }} = 0
{% else %}
    SELECT * FROM sides
{% endif %}
),
free AS (SELECT *, {{ sets.minus("lhs", "fixed") if right else "lhs" }} AS free FROM choices)
SELECT grp, count, lhs, rhs, {{ sets.members("free") }} AS movable
FROM free, {{ dictionary }} AS dictionary
WHERE {{ sets.length("lhs") }} > 0
{% if max_rhs %}
    AND {{ sets.length("rhs") }} <= {{ max_rhs }}
{% endif %}
