-- In: the terms of parts, and their counts by whole size. Out: each part's count by the number of
-- items other than the rule's own. The new stratum is the first of its family << 32, plus that number.
-- With x marking a basket's items beyond a term's, a term of k chosen items weighs (1 - x)^k.
WITH RECURSIVE binomials AS (
    SELECT 0 AS chosen, CAST([1] AS BIGINT[]) AS weights
    UNION ALL
    SELECT chosen + 1, list_transform(list_append(weights, 0), lambda weight, place: weight - list_prepend(0, weights)[place])
    FROM binomials
    WHERE chosen < (SELECT max(chosen) FROM {{ terms }})
),
weights AS (SELECT chosen, unnest(weights) AS weight, unnest(range(chosen + 1)) AS shift FROM binomials),
sizes AS (
    SELECT stratum, (CAST(min(stratum) OVER (PARTITION BY {{ (["grp"] + constants) | join(", ") }}) AS BIGINT) << 32) + size AS sized
    FROM {{ strata }}
),
counts AS (SELECT node, sized, count FROM {{ counts }} AS counts JOIN sizes USING (stratum)),
terms AS MATERIALIZED (
    SELECT terms.node, chosen, len(terms.items) AS length, coalesce(nodes.node, -1 - grp) AS counted
    FROM {{ terms }} AS terms
    LEFT JOIN {{ nodes }} AS nodes USING (items)
),
summed AS (
    SELECT terms.node, chosen, sized - length AS stratum, sum(count) AS count
    FROM terms
    JOIN counts ON counts.node = terms.counted
    GROUP BY ALL
)
SELECT node, stratum + shift AS stratum, CAST(sum(count * weight) AS BIGINT) AS count
FROM summed
JOIN weights USING (chosen)
GROUP BY node, summed.stratum + shift
HAVING sum(summed.count * weight) > 0
