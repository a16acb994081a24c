-- In: the numbered items and the catalogue. Out: the items with their members.
SELECT * FROM {{ items }} AS items JOIN {{ catalogue }} AS catalogue USING (name)
