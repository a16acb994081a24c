-- In: the frequent itemsets that hold an anchor. Out: what is left of them without their anchors,
-- which the other side of a rule needs counted.
WITH remainders AS (
    SELECT DISTINCT grp, {{ sets.minus("itemsets.members", "anchors.members") }} AS members
    FROM {{ itemsets }} AS itemsets, {{ anchors }} AS anchors
)
SELECT row_number() OVER () AS id, grp, members
FROM remainders
ANTI JOIN {{ itemsets }} AS known USING (grp, members)
WHERE {{ sets.length("members") }} > 0
