-- In: numbered itemsets, and perhaps the items that may leave them. Out: each `whole` itemset with
-- each such `member`, what is the `rest` without it, and how many such members come `later`.
WITH listed AS (
    SELECT known.*, {{ sets.members(sets.common("known.members", "allowed.members") if right else "known.members") }} AS movable
    FROM {{ known }} AS known, {{ dictionary }} AS dictionary{{ ", %s AS allowed" % right if right }}
),
wholes AS (
    SELECT id, grp, members, count, unnest(movable) AS member, unnest(range(len(movable) - 1, -1, -1)) AS later FROM listed
)
SELECT wholes.id AS whole, wholes.count AS whole_count, member, CAST(later AS INTEGER) AS later,
    rests.id AS rest, rests.count AS rest_count
FROM wholes
JOIN {{ known }} AS rests ON rests.grp = wholes.grp AND rests.members = {{ sets.remove("wholes.members", "member") }}
