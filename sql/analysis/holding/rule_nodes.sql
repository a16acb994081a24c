-- In: rules, and a prefix tree that holds their sides. Out: the nodes of each rule.
SELECT rules.rule, rules.grp, lhs.node AS lhs_node, rhs.node AS rhs_node, joint.node AS joint_node
FROM {{ rules }} AS rules
JOIN {{ nodes }} AS lhs ON lhs.items = rules.lhs
JOIN {{ nodes }} AS rhs ON rhs.items = rules.rhs
JOIN {{ nodes }} AS joint ON joint.items = rules.items
