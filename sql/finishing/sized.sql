-- In: itemsets. Out: the itemsets with their lengths and their group's n.
SELECT grp, members, count, {{ sets.length("members") }} AS length, {{ "n" if grouped else "CAST(%d AS BIGINT) AS n" % n }}
FROM {{ itemsets }} AS itemsets
{% if grouped %}
JOIN {{ groups }} AS groups USING (grp)
{% endif %}
