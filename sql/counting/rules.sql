{# Lays some baskets out for counting given rules or itemsets in them, stratum by stratum. The
   `rows` have corrsql_rule, grp, and their items' names in the columns `sides`. #}
{% import "counting/words.sql" as bits %}
{% from "transactions/lookup.sql" import key %}

{# In: grouped lines. Out: grp, the keys, the `strata` columns and weight, for each basket; in several
   rows if one of those columns varies in it. If `sized`, also its `size`: how many items it has;
   and whether it `repeats` one. #}
{% macro baskets(lines, shape, strata=[], sized=false) %}
SELECT {{ "grp" if shape.grouped else "0 AS grp" }}, {{ (shape.keys + strata) | join(", ") }},
    {{ "count(DISTINCT item) AS size, count(item) > count(DISTINCT item) AS repeats, " if sized }}
    {{ "CAST(max(weight) AS BIGINT)" if shape.weighted else "1" }} AS weight
FROM {{ lines }}
GROUP BY {{ "grp, " if shape.grouped }}{{ (shape.keys + strata) | join(", ") }}
{% endmacro %}

{# Out: stratum, grp, the `strata` columns, size, n: each group's strata, numbered in order. The size
   is 0 unless it names a stratum too. #}
{% macro labels(baskets, strata, by_size) %}
SELECT CAST(row_number() OVER (ORDER BY {{ (["grp"] + strata) | join(" ASC NULLS LAST, ") }} ASC NULLS LAST,
    size ASC) AS INTEGER) AS stratum, *
FROM (
    SELECT {{ (["grp"] + strata) | join(", ") }}, {{ "size" if by_size else 0 }} AS size,
        CAST(sum(weight) AS BIGINT) AS n
    FROM {{ baskets }}
    GROUP BY {{ (["grp"] + strata) | join(", ") }}{{ ", size" if by_size }}
) AS sums
{% endmacro %}

{# Out: the baskets, each with its stratum. #}
{% macro labelled(baskets, labels, strata, by_size) %}
SELECT baskets.*, labels.stratum
FROM {{ baskets }} AS baskets
JOIN {{ labels }} AS labels ON labels.grp = baskets.grp{{ " AND labels.size = baskets.size" if by_size }}
{% for column in strata %}
    AND labels.{{ column }} IS NOT DISTINCT FROM baskets.{{ column }}
{% endfor %}
{% endmacro %}

{# Out: the baskets with chunk and place: where each stands in the words. Unless they are `labelled`,
   each group is a stratum. #}
{% macro slots(baskets, labelled, weighted) %}
{{ bits.slots(baskets if labelled else "(SELECT *, grp AS stratum FROM %s)" % baskets, weighted) }}
{% endmacro %}

{# Out: rule, grp, on_lhs, name, for each item of each row. `sides` tells which columns are lists. #}
{% macro mentions(rows, sides) %}
{% for side, is_list in sides.items() %}
{{ "UNION ALL " if not loop.first }}SELECT corrsql_rule AS rule, grp, {{ loop.first | literal }} AS on_lhs,
    {{ "unnest(%s)" % side if is_list else side }} AS name
FROM {{ rows }}
WHERE grp IS NOT NULL
{% endfor %}
{% endmacro %}

{# Out: each group's mentioned items, numbered rarest first, with the name under which each is
   `sold`, or NULL. With a `type`, that of the mentions, the baskets' items have another. #}
{% macro items(mentions, frequencies, type) %}
SELECT CAST(row_number() OVER (ORDER BY known.mentions ASC NULLS FIRST, wanted.grp ASC,
    wanted.name ASC) AS INTEGER) AS item, wanted.grp, wanted.name, known.name AS sold
FROM (SELECT DISTINCT grp, name FROM {{ mentions }}) AS wanted
LEFT JOIN {{ frequencies }} AS known ON known.grp = wanted.grp
    AND {{ key("known.name", type) if type else "known.name" }}
        = {{ key("wanted.name", type) if type else "wanted.name" }}
{% endmacro %}

{# Out: rule, grp, and lhs, rhs and both as sorted lists of `items`. An itemset is all lhs. #}
{% macro rules(mentions, items) %}
WITH sides AS (
    SELECT rule, grp, list(item) FILTER (WHERE on_lhs) AS lhs, list(item) FILTER (WHERE NOT on_lhs) AS rhs
    FROM {{ mentions }} AS mentions
    JOIN {{ items }} AS items USING (grp, name)
    GROUP BY rule, grp
)
SELECT rule, grp, list_sort(lhs, 'ASC') AS lhs, list_sort(rhs, 'ASC') AS rhs,
    list_sort(list_concat(lhs, rhs), 'ASC') AS items
FROM sides
{% endmacro %}

{# Out: the lines of those items, with their numbers and their baskets' slots. #}
{% macro lines(lines, items, slots, keys, grouped) %}
SELECT lines.* REPLACE (items.item AS item), slots.chunk, slots.place
FROM {{ lines }} AS lines
JOIN {{ items }} AS items ON items.sold = lines.item{{ " AND items.grp = lines.grp" if grouped }}
JOIN {{ slots }} AS slots
    ON {{ "slots.grp = lines.grp AND "
    if grouped }}{% for column in keys %}{{ " AND " if not loop.first }}slots.{{ column }} = lines.{{ column }}
{% endfor %}
{% endmacro %}

{# Out: the sets in some of the rules' columns. #}
{% macro sets(rules, columns) %}
{% for column in columns %}
{{ "UNION ALL " if not loop.first }}SELECT {{ column }} AS items FROM {{ rules }}
{% endfor %}
{% endmacro %}

{# Out: each rule's nodes in a prefix tree. #}
{% macro nodes(rules, nodes) %}
SELECT rules.rule, lhs.node AS lhs_node, rhs.node AS rhs_node, joint.node AS joint_node
FROM {{ rules }} AS rules
JOIN {{ nodes }} AS lhs ON lhs.items = rules.lhs
JOIN {{ nodes }} AS rhs ON rhs.items = rules.rhs
JOIN {{ nodes }} AS joint ON joint.items = rules.items
{% endmacro %}

{# Out: one of the items, if the baskets hold none of them. #}
{% macro unsold(items) %}
SELECT min(CAST(name AS VARCHAR)) AS name FROM {{ items }} HAVING count(*) > 0 AND count(sold) = 0
{% endmacro %}
