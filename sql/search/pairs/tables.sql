-- In: counted pairs, and the items. Out: each pair's 2x2 table, the way round that is allowed.
-- Where both ways are, {{ "both come out" if both_ways else "the names' order decides" }}.
WITH pairs AS (
    SELECT one.grp, one.n, pairs.count,
        one.member AS one, one.count AS one_count, other.member AS other, other.count AS other_count,
        one.on_lhs AND other.on_rhs AS forwards, other.on_lhs AND one.on_rhs AS backwards
    FROM {{ pairs }} AS pairs
    JOIN {{ items }} AS one ON one.item = pairs.first_item
    JOIN {{ items }} AS other ON other.item = pairs.second_item
{% if related %}
    ANTI JOIN {{ related }} AS related ON related.item = pairs.first_item AND related.relative = pairs.second_item
{% endif %}
{% if groups %}
    JOIN {{ groups }} AS groups ON groups.grp = one.grp AND pairs.count >= groups.min_count
{% endif %}
{% if sign %}
    WHERE CAST(pairs.count AS DOUBLE) * one.n {{ sign }} CAST(one.count AS DOUBLE) * other.count
{% endif %}
),
turned AS (
{% if both_ways %}
    SELECT * FROM (SELECT *, unnest([FALSE, TRUE]) AS swapped FROM pairs)
    WHERE CASE WHEN swapped THEN backwards ELSE forwards END
{% else %}
    SELECT *, backwards AND (other < one OR NOT forwards) AS swapped FROM pairs WHERE forwards OR backwards
{% endif %}
)
SELECT grp,
    CASE WHEN swapped THEN other ELSE one END AS lhs,
    CASE WHEN swapped THEN one ELSE other END AS rhs,
    count,
    CASE WHEN swapped THEN other_count ELSE one_count END AS lhs_count,
    CASE WHEN swapped THEN one_count ELSE other_count END AS rhs_count,
    n
FROM turned
