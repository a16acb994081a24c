-- In: a stratified result's numbered rows. Out: as many as have {{ budget }} tables between them,
-- the confounded ones first.
WITH widths AS (SELECT node AS total_node, count(*) AS tables FROM {{ totals }} GROUP BY node),
needs AS (SELECT rule AS corrsql_rule, tables AS corrsql_tables FROM {{ rules }} AS rules JOIN widths USING (total_node))
SELECT result.*
FROM {{ rows }} AS result
JOIN needs USING (corrsql_rule)
QUALIFY sum(corrsql_tables) OVER (
    ORDER BY list_position(['reverses', 'vanishes', 'weakens'], verdict) ASC NULLS LAST, corrsql_rule ASC
) <= {{ budget }}
