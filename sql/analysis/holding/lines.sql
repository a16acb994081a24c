-- In: grouped lines, numbered items and slots. Out: those items' lines, with their baskets' slots.
SELECT lines.* REPLACE (items.item AS item), slots.chunk, slots.place
FROM {{ lines }} AS lines
JOIN {{ items }} AS items ON items.sold = lines.item{{ " AND items.grp = lines.grp" if grouped }}
JOIN {{ slots }} AS slots ON {{ "slots.grp = lines.grp AND " if grouped }}{% for key in keys %}{{ " AND " if not loop.first }}slots.{{ key }} = lines.{{ key }}{% endfor %}
