-- In: the left sides that baskets hold, their candidates, and the baskets' horizons. Out: each
-- basket's best candidates before its horizon, one for each item that it lacks.
WITH near AS (SELECT node, item, candidate, place FROM {{ candidates }} WHERE place <= {{ reach }}),
promising AS MATERIALIZED (
    SELECT basket, node, horizon
    FROM {{ matches }} AS matches
    JOIN {{ horizons }} AS horizons USING (basket)
    JOIN (SELECT node, candidate FROM near WHERE place = 1) AS firsts USING (node)
    WHERE candidate < horizon
),
offered AS (
    SELECT basket, item, min(candidate) AS candidate
    FROM promising
    JOIN near USING (node)
    WHERE candidate < horizon
    GROUP BY basket, item
)
SELECT basket, min(candidate, {{ top }}) AS candidates
FROM offered
LEFT JOIN {{ item_words }} AS held ON held.node = offered.item AND held.chunk = offered.basket & ~63
WHERE (coalesce(bits, 0) >> (basket & 63)) & 1 = 0
GROUP BY basket
