-- In: itemsets. Out: the itemsets with their lengths and their group's n.
SELECT itemsets.*, len(members) AS length, n FROM {{ itemsets }} AS itemsets JOIN {{ groups }} AS groups USING (grp)
