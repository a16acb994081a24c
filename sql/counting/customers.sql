{# Who is behind a rule. A customer's baskets are alike, so they are not so many independent trials. #}
{% import "inference/corrections.sql" as corrections %}
{% import "counting/words.sql" as bits %}

{# In: rules or pairs, and the `items` of each `member` that a side can be. Out: the rules with the items
   of each side and of both. #}
{% macro with_items(rules, sides) %}
SELECT rules.*, one.items AS corrsql_left, other.items AS corrsql_right,
    list_sort(list_concat(one.items, other.items), 'ASC') AS corrsql_items
FROM {{ rules }} AS rules
JOIN {{ sides }} AS one ON one.grp = rules.grp AND one.member = rules.lhs
JOIN {{ sides }} AS other ON other.grp = rules.grp AND other.member = rules.rhs
{% endmacro %}

{# The same from the given rules of counting/rules.sql. #}
{% macro with_given_items(rows, rules) %}
SELECT result.*, rules.lhs AS corrsql_left, rules.rhs AS corrsql_right, rules.items AS corrsql_items
FROM {{ rows }} AS result
LEFT JOIN {{ rules }} AS rules ON rules.rule = result.corrsql_rule
{% endmacro %}

{% macro single_items(items) %}
SELECT grp, member, [item] AS items FROM {{ items }}
{% endmacro %}

{% macro sets(rules, negative) %}
SELECT unnest([corrsql_items{{ ", corrsql_left, corrsql_right" if negative }}]) AS items FROM {{ rules }}
WHERE corrsql_items IS NOT NULL
{% endmacro %}

{# Out: customer, items, chunk, place. #}
{% macro slots(baskets, weighted) %}
{{ bits.slots("(SELECT grp AS stratum, weight, customer, items FROM %s)" % baskets, weighted) }}
{% endmacro %}

{% macro words(slots) %}
{{ bits.pack("(SELECT unnest(items) AS item, chunk, place FROM %s)" % slots) }}
{% endmacro %}

{# Out: customer, chunk, place, from lines that have their slots. #}
{% macro slots_of_lines(lines, keys) %}
SELECT chunk, place, {{ customer(keys) }} AS customer FROM {{ lines }} GROUP BY chunk, place, {{ keys | join(", ") }}
{% endmacro %}

{# Over a basket's lines. One with no customer is a customer of its own, with a negative
   number, which no named customer has. #}
{% macro customer(keys) %}coalesce(max(customer), -1 - CAST(hash({{ keys | join(", ") }}) >> 1 AS BIGINT)){% endmacro %}

{# Out: items, customers, and Kish's design effect, Σ c² / Σ c over each customer's count c. #}
{% macro counts(sets, nodes, covers, slots) %}
WITH wanted AS MATERIALIZED (SELECT node, items FROM {{ nodes }} WHERE items IN (SELECT items FROM {{ sets }})),
each_customer AS (
    SELECT node, CAST(sum({{ bits.weight("chunk") }}) AS DOUBLE) AS count
    FROM ({{ bits.unpack(covers, "wanted") }}) AS baskets
    JOIN {{ slots }} AS slots USING (chunk, place)
    GROUP BY node, customer
),
totals AS (SELECT node, count(*) AS customers, {{ corrections.design_effect("count") }} AS design_effect
    FROM each_customer GROUP BY node)
SELECT items, customers, design_effect FROM totals JOIN wanted USING (node)
{% endmacro %}

{# Out: the rules that have `min_customers`, with `customers` and corrsql_design_effect. Two sides that avoid
   each other share too few baskets to show it, so the lesser of their own counts too. #}
{% macro with_customers(rules, counts, negative, min_customers) %}
SELECT rules.* EXCLUDE (corrsql_left, corrsql_right, corrsql_items), coalesce(joint.customers, 0) AS customers,
    greatest(1e0, joint.design_effect{{ ", least(one.design_effect, other.design_effect)" if negative }})
        AS corrsql_design_effect
FROM {{ rules }} AS rules
LEFT JOIN {{ counts }} AS joint ON joint.items = rules.corrsql_items
{% if negative %}
LEFT JOIN {{ counts }} AS one ON one.items = rules.corrsql_left
LEFT JOIN {{ counts }} AS other ON other.items = rules.corrsql_right
{% endif %}
{% if min_customers %}
WHERE joint.customers >= {{ min_customers }}
{% endif %}
{% endmacro %}

{% macro torn_fault(baskets) %}
SELECT concat(
    'Basket ''', min(torn),
        ''' has two customers. If the same id is used for several baskets, add the customer''s column to `basket`.'
) AS fault
FROM {{ baskets }}
HAVING count(torn) > 0
{% endmacro %}
