-- In: pairs of members with their merits. Out: those that reach the threshold, as the nodes of a
-- level, with their items' numbers.
SELECT row_number() OVER () AS node, least(one.item, other.item) AS parent, FALSE AS perfect, rated.grp, rated.count,
    least(one.item, other.item) AS item_1, greatest(one.item, other.item) AS item_2
FROM {{ rated }} AS rated
JOIN {{ floors }} AS floors ON floors.grp = rated.grp
JOIN {{ items }} AS one ON one.grp = rated.grp AND one.member = rated.item_1
JOIN {{ items }} AS other ON other.grp = rated.grp AND other.member = rated.item_2
WHERE corrsql_merit >= floor
