-- In: related names, and the numbered items. Out: the related items, by number.
SELECT one.item, other.item AS relative
FROM {{ related }} AS related
JOIN {{ items }} AS one ON one.name = related.name
JOIN {{ items }} AS other ON other.name = related.relative AND other.grp = one.grp
