{# The prefix tree of frequent itemsets, which every algorithm grows a level at a time.

   A node is (node, parent, item, count, min_count, perfect, sibling): its parent's itemset with one
   more item, which is the last of the parent's `sibling`. The item is a `perfect` extension when
   every basket of the parent holds it. It then goes with any of the parent's other extensions at
   no loss of count, so the search carries it along and need not branch on it. #}
{% from "mining/limits.sql" import subsets %}

{# Out: each group's root, the itemset that every searched basket holds, if that is frequent: the
   empty one, or the required items of these `lines`. Only roots have negative numbers. #}
{% macro roots(groups, lines, shape) %}
{% if lines %}
WITH baskets AS (SELECT grp, {{ "max(weight)" if shape.weighted else "1" }} AS weight FROM {{ lines }}
    GROUP BY grp, {{ shape.keys | join(", ") }}),
held AS (SELECT grp, CAST(sum(weight) AS BIGINT) AS count FROM baskets GROUP BY grp)
SELECT -1 - grp AS node, grp, count, min_count FROM held JOIN {{ groups }} AS groups USING (grp)
WHERE count >= min_count
{% else %}
SELECT -1 - grp AS node, grp, n AS count, min_count FROM {{ groups }} WHERE n >= min_count
{% endif %}
{% endmacro %}

{# In: the counts of single items. Out: the frequent ones, as nodes numbered like their items. #}
{% macro first_level(counted, items, roots, carry) %}
SELECT item AS node, roots.node AS parent, item, counted.count, items.min_count,
    {{ "counted.count = roots.count" if carry else "FALSE" }} AS perfect, CAST(NULL AS INTEGER) AS sibling
FROM {{ counted }} AS counted
JOIN {{ items }} AS items USING (item)
JOIN {{ roots }} AS roots ON roots.grp = items.grp
WHERE counted.count >= items.min_count
{% endmacro %}

{# In: a level's nodes, and their counts with further items. Out: the next level: the frequent
   ones whose further item is that of a sibling. #}
{% macro next_level(counted, nodes, last_node, carry, only_closed) %}
WITH frequent AS (
    SELECT counted.parent, counted.item, counted.count, parents.min_count, siblings.node AS sibling,
        {{ "counted.count = parents.count" if carry else "FALSE" }} AS perfect,
            counted.count = siblings.count AS absorbs_sibling
    FROM {{ counted }} AS counted
    JOIN {{ nodes }} AS parents ON parents.node = counted.parent
    -- With two conditions, the optimiser might first join every two siblings.
    JOIN {{ nodes }} AS siblings ON CAST(siblings.parent AS BIGINT) * {{ 2 ** 31 }} + siblings.item
        = CAST(parents.parent AS BIGINT) * {{ 2 ** 31 }} + counted.item
    WHERE counted.count >= parents.min_count AND NOT parents.perfect AND NOT siblings.perfect
)
SELECT CAST({{ last_node }} + row_number() OVER () AS INTEGER) AS node, parent, item, count, min_count, perfect, sibling
FROM frequent
{% if only_closed %}
-- Every basket of such a parent holds an earlier item too, so nothing below it is closed.
WHERE parent NOT IN (SELECT sibling FROM frequent WHERE absorbs_sibling)
{% endif %}
{% endmacro %}

{# Out: the nodes that branch; with `among`, only those of these items. #}
{% macro branching(nodes, among=none) %}
SELECT * FROM {{ nodes }} WHERE NOT perfect{{ " AND item IN (SELECT item FROM %s)" % among if among }}
{% endmacro %}

{# Out: those that have a sibling to join too, if the search `reaches` so far. #}
{% macro growing(nodes, reaches="TRUE") %}
SELECT node, parent, item FROM {{ nodes }} WHERE NOT perfect AND {{ reaches }}
QUALIFY count(*) OVER (PARTITION BY parent) > 1
{% endmacro %}

{# Out: how many joins of two siblings the nodes make. #}
{% macro joins(nodes) %}
SELECT CAST(coalesce(sum(size * (size - 1) // 2), 0) AS BIGINT)
FROM (SELECT count(*) AS size FROM {{ nodes }} GROUP BY parent) AS families
{% endmacro %}

{# Out: how many itemsets of at most `room` more items are sure to be frequent. Some children's
   every union is, if all the baskets that they lose fit in their parent's slack. #}
{% macro sure_itemsets(nodes, parents, room) %}
WITH losses AS (
    SELECT nodes.parent, parents.count - nodes.min_count AS slack,
        sum(parents.count - nodes.count) OVER (PARTITION BY nodes.parent
            ORDER BY nodes.count DESC ROWS UNBOUNDED PRECEDING) AS lost
    FROM {{ nodes }} AS nodes
    JOIN {{ parents }} AS parents ON parents.node = nodes.parent
),
families AS (SELECT count(*) AS free FROM losses WHERE lost <= slack GROUP BY parent)
SELECT coalesce(sum(parents * ({{ subsets("free", room) }} - 1)), 0)
FROM (SELECT free, count(*) AS parents FROM families GROUP BY free) AS shapes
{% endmacro %}

{# These two read the levels that a miner's recursion has `grown`. #}
{% macro grown_nodes(grown, parked=none) %}
SELECT node, parent, item, count, min_count, perfect, sibling
FROM {{ grown }}{{ " WHERE parked = %s" % parked | literal if parked is not none }}
{% endmacro %}

{# Out: the nodes and candidates that a parked level had come to, if it had more to grow. #}
{% macro unfinished(grown, deepest) %}
SELECT max(node + candidates) FROM {{ grown }}
WHERE parked AND candidates > 0{{ " AND depth < %s" % deepest if deepest }}
{% endmacro %}
