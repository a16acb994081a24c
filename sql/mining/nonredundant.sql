{% macro nonredundant(rules, edges) %}
-- In: rules, and the edges of the lattice. Out: the rules that are more confident than every rule
-- with fewer of their items on the left. The best confidence so far is handed up, an item at a
-- time, also through the `gaps`: the simpler splits that are not among the rules.
WITH RECURSIVE gaps AS (
    SELECT DISTINCT rest AS lhs, rules.rhs, lhs_length - 1 AS lhs_length
    FROM {{ rules }} AS rules
    JOIN {{ edges }} AS edges ON edges.whole = rules.lhs
    ANTI JOIN {{ rules }} AS simpler ON simpler.lhs = edges.rest AND simpler.rhs = rules.rhs
    WHERE lhs_length > 1
    UNION ALL
    SELECT DISTINCT rest, gaps.rhs, lhs_length - 1
    FROM gaps
    JOIN {{ edges }} AS edges ON edges.whole = gaps.lhs
    ANTI JOIN {{ rules }} AS simpler ON simpler.lhs = edges.rest AND simpler.rhs = gaps.rhs
    WHERE lhs_length > 1
),
splits AS MATERIALIZED (
    SELECT lhs, rhs, lhs_length, CAST(count AS DOUBLE) / lhs_count AS confidence FROM {{ rules }}
    UNION ALL
    SELECT DISTINCT lhs, rhs, lhs_length, 0e0 FROM gaps
),
handed_up AS (
    SELECT lhs, rhs, lhs_length, confidence AS best, FALSE AS redundant FROM splits WHERE lhs_length = 1
    UNION ALL
    SELECT splits.lhs, splits.rhs, max(splits.lhs_length), greatest(max(confidence), max(simpler.best)),
        max(simpler.best) >= max(confidence)
    FROM (SELECT * FROM splits WHERE lhs_length = (SELECT max(lhs_length) + 1 FROM handed_up)) AS splits
    JOIN {{ edges }} AS edges ON edges.whole = splits.lhs
    LEFT JOIN handed_up AS simpler ON simpler.lhs = edges.rest AND simpler.rhs = splits.rhs
    GROUP BY splits.lhs, splits.rhs
)
SELECT * FROM {{ rules }} AS rules
SEMI JOIN (SELECT lhs, rhs FROM handed_up WHERE NOT redundant) AS kept USING (lhs, rhs)
{% endmacro %}
