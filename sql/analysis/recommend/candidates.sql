-- In: rules, best first, and the nodes of their left sides. Out: each item that a left side offers,
-- by its best rule. `candidate` ranks them all, and `place` those of one left side.
WITH offered AS (
    SELECT node, item, min(rule) AS rule
    FROM (SELECT node, rule, unnest(rhs) AS item FROM {{ rules }} AS rules JOIN {{ nodes }} AS nodes ON nodes.items = rules.lhs)
    GROUP BY node, item
),
ranked AS (
    SELECT CAST(row_number() OVER (ORDER BY rule ASC, name ASC) AS INTEGER) AS candidate, node, item, name, rule
    FROM offered
    JOIN {{ items }} AS items USING (item)
)
SELECT *, row_number() OVER (PARTITION BY node ORDER BY candidate ASC) AS place FROM ranked
