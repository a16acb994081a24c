{% import "analysis/holding/chunks.sql" as chunks %}
-- In: rules, the baskets that hold them, and the lines of their items. Out: the value of each
-- rule's items in those baskets.
WITH held AS MATERIALIZED (
    SELECT node, chunk, place, unnest(items) AS item
    FROM {{ holders }} AS holders
    JOIN {{ wanted }} AS wanted USING (node)
),
amounts AS (
    -- Decimals add up exactly, in any order.
    SELECT item, chunk, place,
        sum(CAST(CAST({{ factors | join(" AS DOUBLE) * CAST(") }} AS DOUBLE) AS DECIMAL(38, 9))) * {{ chunks.weight("chunk") }} AS amount
    FROM {{ lines }}
    GROUP BY item, chunk, place
),
totals AS (SELECT node, CAST(sum(amount) AS DOUBLE) AS value FROM held JOIN amounts USING (item, chunk, place) GROUP BY node)
SELECT rule, value FROM {{ rules }} AS rules JOIN {{ wanted }} AS wanted USING (items) JOIN totals USING (node)
