{# Answers from the itemsets that an earlier search counted. #}

{# Out: how many groups have a lower min_count than they had. #}
{% macro lower(groups, earlier) %}
SELECT count(*) FROM {{ groups }} AS groups JOIN {{ earlier }} AS earlier USING (grp)
WHERE groups.min_count < earlier.min_count
{% endmacro %}

{% macro picked(itemsets, groups, max_len, sets) %}
SELECT itemsets.*
FROM {{ itemsets }} AS itemsets
JOIN {{ groups }} AS groups ON groups.grp = itemsets.grp
WHERE itemsets.count >= groups.min_count{{ " AND %s <= %s" % (sets.length("members"), max_len) if max_len }}
{% endmacro %}

{% macro lengths(itemsets, sets) %}
SELECT {{ sets.length("members") }} AS length, count(*) AS itemsets FROM {{ itemsets }} GROUP BY length
ORDER BY length ASC
{% endmacro %}
