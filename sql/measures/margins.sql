{# What the measures of an itemset need to know of its items. #}

{# In: grp, members, count. Out: the same, with length and n; which is looked up unless all have one. #}
{% macro sized(itemsets, groups, sets, n) %}
SELECT grp, members, count, {{ sets.length("members") }} AS length, {{ "CAST(%d AS BIGINT) AS n" % n if n else "n" }}
FROM {{ itemsets }} AS itemsets{{ " JOIN %s AS groups USING (grp)" % groups if not n }}
{% endmacro %}

{# In: numbered items with their counts, and a catalogue. Out: grp, member, item, count. #}
{% macro item_counts(items, counts, catalogue) %}
SELECT grp, catalogue.member, item, count
FROM {{ items }} AS items
JOIN {{ counts }} AS counts USING (item)
JOIN {{ catalogue }} AS catalogue USING (name)
{% endmacro %}

{# Out: the itemsets, each with a number, its `node`, and its members as a list of `items`. #}
{% macro listed(itemsets, sets, dictionary) %}
SELECT row_number() OVER () AS node, itemsets.*, {{ sets.members("members") }} AS items
FROM {{ itemsets }} AS itemsets, {{ dictionary }} AS dictionary
{% endmacro %}

{# Out: node, and `items` by their numbers in place of their members. #}
{% macro by_number(itemsets, counts) %}
SELECT node, list(item) AS items
FROM (SELECT node, grp, unnest(items) AS member FROM {{ itemsets }}) AS mentions
JOIN {{ counts }} AS counts USING (grp, member)
GROUP BY node
{% endmacro %}

{# In: itemsets with node, grp, n, and `items`, which are the `key`s of the items' counts. Out: the
   itemsets with least_count, greatest_count and log_ep; and with any_count, where that is known
   `by_node` or `by_members`. #}
{% macro margins(itemsets, counts, key, by_node, by_members=none) %}
WITH margins AS (
    SELECT node, list_sort(list(count), 'ASC') AS counts
    FROM (SELECT node, grp, unnest(items) AS {{ key }} FROM {{ itemsets }}) AS mentions
    JOIN {{ counts }} AS counts USING (grp, {{ key }})
    GROUP BY node
)
SELECT itemsets.*{{ " EXCLUDE (node, items)" if key == "member" }}, counts[1] AS least_count,
    counts[-1] AS greatest_count,
    -- Summed in sorted order, so that sets with equal counts tie exactly.
    list_sum(list_transform(counts, lambda one: ln(CAST(one AS DOUBLE) / n))) AS log_ep,
    {{ "unions.count" if by_node else "unions.any_count" if by_members else "CAST(NULL AS BIGINT)" }} AS any_count
FROM {{ itemsets }} AS itemsets
JOIN margins USING (node)
{% if by_node %}
JOIN {{ by_node }} AS unions USING (node)
{% elif by_members %}
JOIN {{ by_members }} AS unions USING (grp, members)
{% endif %}
{% endmacro %}
