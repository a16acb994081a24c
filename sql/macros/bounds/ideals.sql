-- In: the items, and ideal sets for a ladder of counts. Out: the best that a set can be with each
-- count, when none of its items is rarer than `rarest`. Only above independence is every measure
-- sure to rise with the count.
SELECT grp, rarest, n, count, length, length * ln(CAST(rarest AS DOUBLE) / n) AS log_ep,
    rarest AS least_count, rarest AS greatest_count, rarest AS any_count
FROM (SELECT DISTINCT grp, rarest FROM {{ items }}) AS items
JOIN (SELECT grp, n, count, length FROM {{ ladder }}) AS ladder USING (grp)
WHERE count <= rarest AND ln(CAST(count AS DOUBLE) / n) >= length * ln(CAST(rarest AS DOUBLE) / n)
