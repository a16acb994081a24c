-- In: grouped lines and the numbered items. Out: the lines of those items, with their numbers.
SELECT lines.* REPLACE (items.item AS item)
FROM {{ lines }} AS lines
JOIN {{ items }} AS items ON items.name = lines.item{{ " AND items.grp = lines.grp" if grouped }}
