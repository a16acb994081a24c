-- In: numbered rules, and which left sides lie within which, for one right side. Out: the rules
-- that are more confident than every rule with fewer of their items on the left.
WITH redundant AS (
    SELECT superset AS id
    FROM {{ within }} AS containment
    JOIN {{ rules }} AS simpler ON simpler.id = subset
    JOIN {{ rules }} AS longer ON longer.id = superset
    WHERE CAST(simpler.count AS DOUBLE) / simpler.lhs_count >= CAST(longer.count AS DOUBLE) / longer.lhs_count
)
SELECT * EXCLUDE (id, members) FROM {{ rules }} AS rules ANTI JOIN redundant USING (id)
