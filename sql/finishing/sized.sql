-- In: itemsets. Out: the itemsets with their lengths and their group's n, which is looked up
-- unless all have the same.
SELECT grp, members, count, {{ sets.length("members") }} AS length, {{ "CAST(%d AS BIGINT) AS n" % n if n else "n" }}
FROM {{ itemsets }} AS itemsets
{% if not n %}
JOIN {{ groups }} AS groups USING (grp)
{% endif %}
