-- In: the encoded items and their exact counts. Out: all that a pair needs to know of an item.
SELECT item, grp, member, counts.count, mentions, n,
    {{ "name IN (SELECT name FROM %s)" % left if left else "TRUE" }} AS on_lhs,
    {{ "name IN (SELECT name FROM %s)" % right if right else "TRUE" }} AS on_rhs,
    {{ "(SELECT prefix FROM %s WHERE starts_with(name, prefix))" % exclusive if exclusive else "CAST(NULL AS VARCHAR)" }} AS exclusive
FROM {{ items }} AS items
JOIN {{ counts }} AS counts USING (item)
JOIN {{ groups }} AS groups USING (grp)
