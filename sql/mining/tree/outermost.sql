-- In: itemsets with ids, and which lie within which. Out: those that lie within none.
SELECT grp, members, count
FROM {{ itemsets }} AS itemsets
ANTI JOIN {{ within }} AS containment ON containment.subset = itemsets.id
{% if max_len %}
WHERE {{ sets.length("members") }} <= {{ max_len }}
{% endif %}
