-- In: strata. Out: the count of the empty set, whose node is -1 - grp, in each of them.
SELECT -1 - grp AS node, stratum, n AS count FROM {{ strata }}
