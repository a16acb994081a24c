-- In: the encoded items and their counts. Out: the items, each with the lowest count of any item
-- in a set that it leads: its own, or a later item's.
SELECT *, min(count) OVER (PARTITION BY grp ORDER BY item DESC) AS rarest
FROM {{ items }} AS items
JOIN {{ counts }} AS counts USING (item)
