-- In: grouped lines and the catalogue. Out: each group's baskets, as lists of members.
SELECT grp AS parent, list(member) AS items, {{ "CAST(max(weight) AS BIGINT)" if weighted else "1" }} AS weight
FROM {{ lines }} AS lines
JOIN {{ catalogue }} AS catalogue ON catalogue.name = lines.item
GROUP BY grp, {{ keys | join(", ") }}
