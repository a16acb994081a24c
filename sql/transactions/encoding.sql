{# From lines of names to baskets of integers.

   An `item` is the number of one group's item in the order of search. A `member` stands for its
   name in an itemset: members follow the order of the names, and are the same in every group. #}

{% from "counting/customers.sql" import customer %}

{# In: grouped lines, and required names. Out: the lines of the baskets that hold them all. #}
{% macro containing(lines, required, keys) %}
SELECT *
FROM {{ lines }} AS lines
SEMI JOIN (
    SELECT grp, {{ keys | join(", ") }}
    FROM {{ lines }} AS lines
    JOIN {{ required }} AS required ON required.name = lines.item
    GROUP BY grp, {{ keys | join(", ") }}
    HAVING count(DISTINCT item) = (SELECT count(*) FROM {{ required }})
) AS cover USING (grp, {{ keys | join(", ") }})
{% endmacro %}

{# In: the item frequencies. Out: the items that may be frequent, numbered: the anchors first,
   then the rarest first, which keeps the lists of partners short. #}
{% macro items(frequencies, groups, focus) %}
{% set required, allowed, anchors, commonest = focus.required, focus.allowed, focus.anchors, focus.commonest %}
WITH kept AS (
    SELECT frequencies.*, groups.min_count,
        {{ "name IN (SELECT name FROM %s)" % anchors if anchors else "TRUE" }} AS is_anchor
    FROM {{ frequencies }} AS frequencies
    JOIN {{ groups }} AS groups USING (grp)
    WHERE mentions >= min_count
{% if allowed %}
        AND name IN (SELECT name FROM {{ allowed }})
{% endif %}
{% if required %}
        AND name NOT IN (SELECT name FROM {{ required }})
{% endif %}
{% if commonest %}
    ORDER BY is_anchor DESC, mentions DESC, name ASC
    LIMIT {{ commonest }}
{% endif %}
)
SELECT CAST(row_number() OVER (ORDER BY is_anchor DESC, mentions ASC, name ASC, grp ASC) AS INTEGER) AS item, *
FROM kept
{% endmacro %}

{% macro anchors(items) %}
SELECT item FROM {{ items }} WHERE is_anchor
{% endmacro %}

{# Out: one row of the sizes from which a strategy is chosen. #}
{% macro sizes(items) %}
SELECT count(DISTINCT name) AS names, count(*) FILTER (WHERE is_anchor) AS anchors,
    CAST(coalesce(sum(lines), 0) AS BIGINT) AS lines,
    CAST(coalesce(sum(mentions), 0) AS BIGINT) AS mentions
FROM {{ items }}
{% endmacro %}

{# Out: name, member, for each name that a result can hold. An ENUM, which only a macro meets, sorts as text. #}
{% macro catalogue(items, required, sets, type) %}
{% set order = "name ASC" if type
    else "CASE WHEN starts_with(typeof(name), 'ENUM') THEN CAST(name AS VARCHAR) END ASC, name ASC" %}
SELECT name, {{ sets.member("row_number() OVER (ORDER BY %s)" % order) }} AS member
FROM (SELECT DISTINCT name FROM {{ items }}{{ " UNION SELECT name FROM %s" % required if required }}) AS names
{% endmacro %}

{% macro with_members(items, catalogue) %}
SELECT * FROM {{ items }} AS items JOIN {{ catalogue }} AS catalogue USING (name)
{% endmacro %}

{# Out: one row of lookup lists, which turn itemsets back into names. #}
{% macro dictionary(catalogue, sets) %}{{ sets.dictionary(catalogue) }}{% endmacro %}

{# Out: one row, whose `members` are those of the names that the catalogue has. #}
{% macro itemset(names, catalogue, sets) %}
SELECT coalesce({{ sets.gather("member") }}, {{ sets.empty() }}) AS members
FROM {{ catalogue }}
WHERE name IN (SELECT name FROM {{ names }})
{% endmacro %}

{% macro rows_where(rows, condition) %}
SELECT * FROM {{ rows }} WHERE {{ condition }}
{% endmacro %}

{# Out: the lines of the items, with their numbers. #}
{% macro coded_lines(lines, items, grouped) %}
SELECT lines.* REPLACE (items.item AS item)
FROM {{ lines }} AS lines
JOIN {{ items }} AS items ON items.name = lines.item{{ " AND items.grp = lines.grp" if grouped }}
{% endmacro %}

{# A basket's customer, and its id if it is `torn` between two. #}
{% macro customer_columns(keys) -%}
{{ customer(keys) }} AS customer,
    CASE WHEN min(customer) < max(customer) THEN concat_ws(', ', {{ keys | join(", ") }}) END AS torn
{%- endmacro %}

{# In: coded lines. Out: grp, weight, and `items`: a basket's items, sorted, without repeats. #}
{% macro baskets(lines, shape, with_customers) %}
{% set group = "grp, " if shape.grouped else "" %}
WITH gathered AS (
    SELECT {{ group }}{{ "CAST(max(weight) AS BIGINT)" if shape.weighted else "1" }} AS weight,
        {{ customer_columns(shape.keys) ~ "," if with_customers }}
        list(item) AS mentioned
    FROM {{ lines }}
    GROUP BY {{ group }}{{ shape.keys | join(", ") }}
)
-- list_distinct is slow, and so is a search of a long list.
SELECT {{ "grp" if shape.grouped else "0 AS grp" }}, weight,{{ " customer, torn," if with_customers }}
    list_sort(CASE
        WHEN len(mentioned) > 200 THEN list_distinct(mentioned)
        ELSE list_filter(mentioned, lambda item, place: list_position(mentioned, item) = place)
    END, 'ASC') AS items
FROM gathered
{% endmacro %}

{# Out: `old` and `new`, each item's numbers in an `earlier` gathering and in this one, where it is in them. #}
{% macro numbers(earlier, wanted) %}
{% set items, lowest = wanted.items, wanted.lowest %}
SELECT before.item AS old, now.item AS new, before.is_anchor <> now.is_anchor AS jumps
FROM (SELECT * FROM {{ earlier.items }} WHERE item >= {{ earlier.lowest }}) AS before
FULL JOIN (SELECT * FROM {{ items }} WHERE item >= {{ lowest }}) AS now ON now.grp = before.grp
    AND now.name = before.name
{% endmacro %}

{% macro change(earlier, wanted) %}
SELECT count(*) - count(old) AS missing, count(*) FILTER (WHERE old IS DISTINCT FROM new) AS moved,
    bool_or(jumps) AS reordered
FROM ({{ numbers(earlier, wanted) }}) AS numbers
{% endmacro %}

{# Out: the earlier baskets, with only these items, by their new numbers. #}
{% macro renumbered(earlier, wanted, baskets, reordered) %}
{% set _, _, with_customers, merged = wanted %}
{% set kept = "list_filter(list_transform(items, lambda item: numbers[item - %d]), lambda item: item IS NOT NULL)"
    % (earlier.lowest - 1) %}
WITH lookup AS (SELECT list(new ORDER BY old ASC) AS numbers FROM ({{ numbers(earlier, wanted) }}) AS numbers),
changed AS (
    SELECT grp, weight,{{ " customer, torn," if with_customers }}
        {{ "list_sort(%s, 'ASC')" % kept if reordered else kept }} AS items
    FROM {{ baskets }} AS baskets, lookup
)
{% if merged %}
SELECT grp, CAST(sum(weight) AS BIGINT) AS weight, items FROM changed GROUP BY grp, items HAVING len(items) > 0
{% else %}
-- But for the unnest, the test would move into the join, and each list be made twice.
SELECT * EXCLUDE (shortest) FROM (SELECT *, unnest([1]) AS shortest FROM changed) WHERE len(items) >= shortest
{% endif %}
{% endmacro %}

{# In: baskets. Out: item, and its support `count`; from the `exact` items, if no line was a repeat. #}
{% macro item_counts(baskets, exact) %}
{% if exact %}
SELECT item, mentions AS count FROM {{ exact }}
{% else %}
SELECT item, CAST(sum(weight) AS BIGINT) AS count FROM (SELECT weight, unnest(items) AS item FROM {{ baskets }})
GROUP BY item
{% endif %}
{% endmacro %}

{# In: the baskets of each `parent`. Out: one row of the sizes from which a strategy is chosen. #}
{% macro basket_sizes(baskets, parent) %}
WITH parents AS (
    SELECT count(*) AS baskets, sum(weight) AS weight, max(weight) AS heaviest,
        sum(len(items)) AS lines, sum(len(items) * (len(items) - 1) // 2) AS pairs
    FROM {{ baskets }}
    GROUP BY {{ parent }}
)
SELECT count(*) AS parents, CAST(coalesce(sum(baskets), 1) AS BIGINT) AS baskets,
    CAST(coalesce(sum(pairs), 0) AS BIGINT) AS pairs,
    CAST(coalesce(sum(weight), 1) AS DOUBLE) AS weight, CAST(coalesce(max(heaviest), 1) AS BIGINT) AS heaviest,
    CAST(coalesce(sum(lines), 1) AS BIGINT) AS lines, max(baskets) AS most_baskets,
        CAST(max(weight) AS DOUBLE) AS most_weight
FROM parents
{% endmacro %}
