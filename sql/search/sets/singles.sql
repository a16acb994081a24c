-- In: the first level's nodes. Out: the nodes, with all that a measure needs to know of them.
SELECT nodes.*, grp, n, [member] AS members, 1 AS length,
    ln(CAST(nodes.count AS DOUBLE) / n) AS log_ep,
    nodes.count AS least_count, nodes.count AS greatest_count, nodes.count AS any_count,
    member AS last_member, nodes.count AS last_count
FROM {{ nodes }} AS nodes
JOIN {{ items }} AS items USING (item)
JOIN {{ groups }} AS groups USING (grp)
