-- In: a level's nodes, and the level above with its facts. Out: the nodes with theirs.
-- any_count is exact for a pair, and beyond that the most that it can be.
SELECT nodes.*, parents.grp, parents.n,
    list_append(parents.members, siblings.last_member) AS members,
    parents.length + 1 AS length,
    parents.log_ep + ln(CAST(siblings.last_count AS DOUBLE) / parents.n) AS log_ep,
    least(parents.least_count, siblings.last_count) AS least_count,
    greatest(parents.greatest_count, siblings.last_count) AS greatest_count,
    least(parents.any_count + siblings.last_count - nodes.count, parents.n) AS any_count,
    siblings.last_member, siblings.last_count
FROM {{ nodes }} AS nodes
JOIN {{ above }} AS parents ON parents.node = nodes.parent
JOIN {{ above }} AS siblings ON siblings.node = nodes.sibling
