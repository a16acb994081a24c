{# A basket's size depends on the rule, whose own items it must leave out. How many of them a basket
   holds follows, by inclusion and exclusion, from the counts of all the subsets of the rule's items
   by whole size. Rules share most of those subsets. #}
{% from "mining/limits.sql" import in_words %}

{% macro one_size_fault(labels) %}
SELECT concat('Every basket has the size ', min(size), ', so basket_size cannot be behind any rule. Stratify by a column.') AS fault
FROM {{ labels }}
HAVING min(size) = max(size)
{% endmacro %}

{% macro terms_fault(parts, most) %}
SELECT concat(
    'Stratifying these rules by basket_size takes ', {{ in_words("terms") }}, ' counts of their subsets, and the limit is ',
    {{ in_words(most) }}, '. Keep fewer or shorter rules, with top or max_len.'
) AS fault
FROM (SELECT sum(pow(2, len(free))) AS terms FROM {{ parts }}) AS needed
WHERE terms > {{ most }}
{% endmacro %}

{# In: rules. Out: each rule's items with each part of them that its 2x2 table counts, numbered. #}
{% macro parts(rules) %}
SELECT CAST(row_number() OVER () AS INTEGER) AS node, *, list_filter(items, lambda item: NOT list_contains(held, item)) AS free
FROM (SELECT DISTINCT grp, items, unnest([lhs, rhs, items, []]) AS held FROM {{ rules }})
{% endmacro %}

{# In: parts. Out: each part with every choice of the rule's other items, and the number chosen. #}
{% macro terms(parts) %}
SELECT node, grp, CAST(bit_count(choice) AS INTEGER) AS chosen,
    list_sort(list_concat(held, list_filter(free, lambda item, place: (choice >> (place - 1)) & 1 = 1)), 'ASC') AS items
FROM (SELECT *, unnest(range(CAST(1 AS BIGINT) << len(free))) AS choice FROM {{ parts }})
{% endmacro %}

{# In: the terms of parts, and their counts by whole size. Out: each part's count by the number of
   items other than the rule's own. The new stratum is the first of its family << 32, plus that number.
   With x marking a basket's items beyond a term's, a term of k chosen items weighs (1 - x)^k. #}
{% macro counts(terms, nodes, counts, labels, strata) %}
WITH RECURSIVE binomials AS (
    SELECT 0 AS chosen, CAST([1] AS BIGINT[]) AS weights
    UNION ALL
    SELECT chosen + 1, list_transform(list_append(weights, 0), lambda weight, place: weight - list_prepend(0, weights)[place])
    FROM binomials
    WHERE chosen < (SELECT max(chosen) FROM {{ terms }})
),
weights AS (SELECT chosen, unnest(weights) AS weight, unnest(range(chosen + 1)) AS shift FROM binomials),
sizes AS (
    SELECT stratum, (CAST(min(stratum) OVER (PARTITION BY {{ (["grp"] + strata) | join(", ") }}) AS BIGINT) << 32) + size AS sized
    FROM {{ labels }}
),
counts AS (SELECT node, sized, count FROM {{ counts }} AS counts JOIN sizes USING (stratum)),
terms AS MATERIALIZED (
    SELECT terms.node, chosen, len(terms.items) AS length, coalesce(nodes.node, -1 - grp) AS counted
    FROM {{ terms }} AS terms
    LEFT JOIN {{ nodes }} AS nodes USING (items)
),
summed AS (
    SELECT terms.node, chosen, sized - length AS stratum, sum(count) AS count
    FROM terms
    JOIN counts ON counts.node = terms.counted
    GROUP BY ALL
)
SELECT node, stratum + shift AS stratum, CAST(sum(count * weight) AS BIGINT) AS count
FROM summed
JOIN weights USING (chosen)
GROUP BY node, summed.stratum + shift
HAVING sum(summed.count * weight) > 0
{% endmacro %}

{# In: rules and their parts. Out: the nodes of each rule. #}
{% macro rules(rules, parts) %}
SELECT rule, lhs.node AS lhs_node, rhs.node AS rhs_node, joint.node AS joint_node, total.node AS total_node
FROM {{ rules }} AS rules
JOIN {{ parts }} AS lhs ON lhs.items = rules.items AND lhs.held = rules.lhs
JOIN {{ parts }} AS rhs ON rhs.items = rules.items AND rhs.held = rules.rhs
JOIN {{ parts }} AS joint ON joint.items = rules.items AND len(joint.free) = 0
JOIN {{ parts }} AS total ON total.items = rules.items AND len(total.held) = 0
{% endmacro %}

{# In: the counts of parts. Out: those of the empty parts, which count all of a stratum's baskets. #}
{% macro totals(counts, parts) %}
SELECT * FROM {{ counts }} WHERE node IN (SELECT node FROM {{ parts }} WHERE len(held) = 0)
{% endmacro %}
