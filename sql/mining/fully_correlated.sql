{# The sets whose every subset is correlated (Duan and Street, 2009). The property is closed downward,
   so Apriori's join and prune make the candidates. A level has node, parent, grp, items, count. #}
{% from "mining/apriori.sql" import subsets %}

{# In: the 2x2 tables of pairs. Out: the pairs as itemsets, with all that a measure needs. #}
{% macro as_itemsets(tables) %}
SELECT grp, n, lhs, rhs, count, 2 AS length,
    ln(CAST(lhs_count AS DOUBLE) / n) + ln(CAST(rhs_count AS DOUBLE) / n) AS log_ep,
    least(lhs_count, rhs_count) AS least_count, greatest(lhs_count, rhs_count) AS greatest_count,
    lhs_count + rhs_count - count AS any_count
FROM {{ tables }}
{% endmacro %}

{# Out: each group's floor: the merit of its pair in this `place`, or of the last if there are fewer. #}
{% macro thresholds(rated, place) %}
SELECT grp, max(corrsql_merit, {{ place }})[-1] AS floor, count(*) < {{ place }} AS too_few
FROM {{ rated }}
WHERE corrsql_merit IS NOT NULL
GROUP BY grp
{% endmacro %}

{% macro threshold_range(floors) %}
SELECT min(floor) AS lowest, max(floor) AS highest, bool_or(too_few) AS too_few FROM {{ floors }}
{% endmacro %}

{# In: the correlated pairs of members. Out: the first level. #}
{% macro first_level(pairs, items) %}
SELECT row_number() OVER () AS node, CAST(least(one.item, other.item) AS BIGINT) AS parent, pairs.grp,
    [least(one.item, other.item), greatest(one.item, other.item)] AS items, pairs.count
FROM {{ pairs }} AS pairs
JOIN {{ items }} AS one ON one.grp = pairs.grp AND one.member = pairs.lhs
JOIN {{ items }} AS other ON other.grp = pairs.grp AND other.member = pairs.rhs
{% endmacro %}

{% macro growing(level, max_len) %}
SELECT * FROM {{ level }}{{ " WHERE len(items) < %s" % max_len if max_len }}
{% endmacro %}

{% macro as_sets(candidates) %}
SELECT candidate AS node, parent, items FROM {{ candidates }}
{% endmacro %}

{# Out: the candidates that have the least count. Their stratum is their group. #}
{% macro frequent(sets, counts, groups) %}
SELECT node, parent, grp, items, count, n, len(items) AS length
FROM {{ sets }} AS sets
JOIN {{ counts }} AS counts USING (node)
JOIN {{ groups }} AS groups ON groups.grp = counts.stratum
WHERE count >= min_count
{% endmacro %}

{# In: all the levels. Out: grp, members, count; if `maximal`, of those that lie in no longer one. #}
{% macro itemsets(levels, items, maximal) %}
WITH kept AS (
    SELECT *
    FROM {{ levels }} AS levels
{% if maximal %}
    ANTI JOIN (SELECT subset FROM ({{ subsets(levels) }}) AS parts) AS within ON within.subset = levels.items
{% endif %}
)
SELECT kept.grp, list_sort(list(member), 'ASC') AS members, kept.count
FROM (SELECT node, len(items) AS length, grp, count, unnest(items) AS item FROM kept) AS kept
JOIN {{ items }} AS items USING (item)
GROUP BY length, node, kept.grp, kept.count
{% endmacro %}
