-- In: the nodes of rules. Out: the same, with the node whose count is a stratum's n.
SELECT rule, lhs_node, rhs_node, joint_node, -1 - grp AS total_node FROM {{ sides }}
