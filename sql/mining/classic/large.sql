-- In: one level's nodes, and the candidates that they came from. Out: the nodes that branch,
-- with their items.
SELECT nodes.node, nodes.parent,
{% if candidates %}
    candidates.* EXCLUDE (candidate, parent, sibling), candidates.candidate
FROM {{ nodes }} AS nodes
JOIN {{ candidates }} AS candidates USING (parent, sibling)
{% else %}
    nodes.item AS item_1, nodes.item AS candidate
FROM {{ nodes }} AS nodes
{% endif %}
WHERE NOT nodes.perfect
