-- In: the left sides that baskets hold, and their candidates. Out: for each basket, the best
-- candidate that lies beyond the first {{ reach }} of a left side; none, if no left side has more.
SELECT basket, min(coalesce(candidate, {{ none_beyond }})) AS horizon
FROM {{ matches }} AS matches
LEFT JOIN (SELECT node, candidate FROM {{ candidates }} WHERE place = {{ reach + 1 }}) AS beyond USING (node)
GROUP BY basket
