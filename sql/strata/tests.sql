-- In: the nodes of rules. Out: their 2x2 tables, numbered. A rule and its mirror image have one,
-- which is led by the side that is in fewer strata.
WITH spread AS (SELECT node, count(*) AS strata FROM {{ counts }} GROUP BY node),
turned AS (
    SELECT rules.*, (coalesce(lhs.strata, 0), lhs_node) > (coalesce(rhs.strata, 0), rhs_node) AS mirrored,
        least(coalesce(lhs.strata, 0), coalesce(rhs.strata, 0)) AS cells
    FROM {{ rules }} AS rules
    LEFT JOIN spread AS lhs ON lhs.node = rules.lhs_node
    LEFT JOIN spread AS rhs ON rhs.node = rules.rhs_node
)
SELECT CAST(min(rule) AS INTEGER) AS test, list(rule) AS rules, max(cells) AS cells,
    CASE WHEN mirrored THEN rhs_node ELSE lhs_node END AS one_node,
    CASE WHEN mirrored THEN lhs_node ELSE rhs_node END AS other_node,
    joint_node, total_node
FROM turned
GROUP BY one_node, other_node, joint_node, total_node
