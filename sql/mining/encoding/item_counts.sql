-- In: grouped lines and the catalogue. Out: the number of each group's baskets with each member.
WITH held AS (
    SELECT grp, member, {{ "max(weight)" if weighted else "1" }} AS weight
    FROM {{ lines }} AS lines
    JOIN {{ catalogue }} AS catalogue ON catalogue.name = lines.item
    GROUP BY grp, member, {{ keys | join(", ") }}
)
SELECT grp, member, CAST(sum(weight) AS BIGINT) AS count FROM held GROUP BY grp, member
