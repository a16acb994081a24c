-- In: the items of a Python list of baskets, by position. Out: one list a basket, in order.
SELECT list(mentions.item) FILTER (mentions.item IS NOT NULL) AS items
FROM range({{ baskets }}) AS baskets (position)
LEFT JOIN {{ mentions }} AS mentions USING (position)
GROUP BY position
ORDER BY position
