-- In: one level's nodes and their parents. Out: how many parents have how many children whose
-- every union is sure to be frequent, since all the baskets that they lose fit in the parent's slack.
WITH losses AS (
    SELECT nodes.parent, parents.count - nodes.min_count AS slack,
        sum(parents.count - nodes.count) OVER (
            PARTITION BY nodes.parent ORDER BY nodes.count DESC ROWS UNBOUNDED PRECEDING
        ) AS lost
    FROM {{ nodes }} AS nodes
    JOIN {{ parents }} AS parents ON parents.node = nodes.parent
),
families AS (SELECT count(*) AS free FROM losses WHERE lost <= slack GROUP BY parent)
SELECT free, count(*) AS parents FROM families GROUP BY free
