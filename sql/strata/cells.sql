-- In: tests, and the counts of nodes and of all baskets in each stratum. Out: each test's 2x2
-- table in the strata that hold both sides. The others add nothing to any statistic.
WITH tests AS (SELECT * FROM {{ tests }}{{ " WHERE test %% %d = %d" % (slices, slice) if slices > 1 }}),
led AS (
    SELECT test, other_node, joint_node, total_node, counts.stratum, counts.count AS lhs_count
    FROM {{ counts }} AS counts
    JOIN tests ON tests.one_node = counts.node
),
others AS (SELECT * FROM {{ counts }} WHERE node IN (SELECT other_node FROM tests)),
joint AS (SELECT * FROM {{ counts }} WHERE node IN (SELECT joint_node FROM tests))
SELECT test, coalesce(joint.count, 0) AS count, lhs_count, others.count AS rhs_count, totals.count AS n
FROM led
JOIN others ON others.node = led.other_node AND others.stratum = led.stratum
JOIN {{ totals }} AS totals ON totals.node = led.total_node AND totals.stratum = led.stratum
LEFT JOIN joint ON joint.node = led.joint_node AND joint.stratum = led.stratum
