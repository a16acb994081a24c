-- In: the tally of items. Out: for every item of every group, the sides on which it may stand.
SELECT grp,
    {{ "name IN (SELECT name FROM %s)" % left if left else "TRUE" }} AS on_lhs,
    {{ "name IN (SELECT name FROM %s)" % right if right else "TRUE" }} AS on_rhs
FROM {{ tally }}
