-- In: rules and their parts. Out: the nodes of each rule.
SELECT rule, lhs.node AS lhs_node, rhs.node AS rhs_node, joint.node AS joint_node, total.node AS total_node
FROM {{ rules }} AS rules
JOIN {{ parts }} AS lhs ON lhs.items = rules.items AND lhs.held = rules.lhs
JOIN {{ parts }} AS rhs ON rhs.items = rules.items AND rhs.held = rules.rhs
JOIN {{ parts }} AS joint ON joint.items = rules.items AND len(joint.free) = 0
JOIN {{ parts }} AS total ON total.items = rules.items AND len(total.held) = 0
