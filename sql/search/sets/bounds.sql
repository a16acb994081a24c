-- In: a level's nodes. Out: for each, the best set that it could grow into. A node grows only by
-- its siblings' last items, so no superset has a higher count, or a lower ep than with the rarest
-- of those added until it is full.
{% if leaders %}
-- Here the set has a leader among the node's siblings, whose count it cannot pass.
WITH spans AS (
    SELECT parent, min(count) AS least_leader, max(count) AS greatest_leader FROM {{ leaders }} GROUP BY parent
),
pool AS (
    SELECT nodes.* REPLACE (least(count, greatest_leader) AS count)
    FROM {{ nodes }} AS nodes
    JOIN spans USING (parent)
    WHERE nodes.count >= least_leader
),
{% set others = "PARTITION BY parent" %}
{% else %}
-- Here a node leads: of the siblings that make the set, it has the lowest count.
WITH pool AS (SELECT * FROM {{ nodes }}),
{% set others = "PARTITION BY parent ORDER BY count DESC, node ASC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING" %}
{% endif %}
additions AS (
    SELECT node, parent, grp, n, count, log_ep, least_count, greatest_count,
        min(last_count) OVER others AS rarest,
        sum(ln(CAST(last_count AS DOUBLE) / n)) OVER others AS log_ep_of_all
    FROM pool
    WINDOW others AS ({{ others }})
)
SELECT node, parent, grp, n, count, CAST(NULL AS INTEGER) AS length,
    -- Held at independence or above, where every measure rises with the count.
    least(
        log_ep + greatest({{ "%d * ln(CAST(rarest AS DOUBLE) / n), " % room if room }}log_ep_of_all),
        ln(CAST(count AS DOUBLE) / n)
    ) AS log_ep,
    least(least_count, rarest) AS least_count, greatest_count, greatest_count AS any_count
FROM additions
WHERE rarest IS NOT NULL
