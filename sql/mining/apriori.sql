{# Apriori, as Agrawal and Srikant (1994) give it. Each pass makes the candidates of k items from
   the large, or frequent, itemsets of k - 1, finds them in the baskets, and counts them.

   An itemset is a sorted list of `items`. It has a number, its `node`, and the itemsets that
   differ only in their last item have the same `parent`. #}

{# The join step of apriori-gen: two large itemsets that differ only in their last item. #}
{% macro join(p, q) %}
SELECT row_number() OVER () AS candidate, p.node AS parent, q.node AS sibling,
    list_append(p.items, q.items[-1]) AS items
FROM {{ p }} AS p
JOIN {{ q }} AS q ON q.parent = p.parent AND p.items[-1] < q.items[-1]
{% endmacro %}

{# The prune step: a candidate goes if any of its subsets of k - 1 items is not large. The two
   subsets that were joined are known to be. #}
{% macro prune(candidates, large) %}
WITH candidates AS MATERIALIZED (SELECT * FROM {{ candidates }}),
subsets AS ({{ subsets("candidates", known=2) }})
SELECT *
FROM candidates
ANTI JOIN (SELECT candidate FROM subsets ANTI JOIN {{ large }} AS large ON large.items = subsets.subset) AS pruned
    USING (candidate)
{% endmacro %}

{# Each itemset without each of its items in turn, but for the last `known` ones. #}
{% macro subsets(itemsets, known=0) %}
SELECT *, list_concat(items[:omitted - 1], items[omitted + 1:]) AS subset
FROM (SELECT *, unnest(range(1, len(items) + 1 - {{ known }})) AS omitted FROM {{ itemsets }}) AS placed
{% endmacro %}

{# The database: a row (tid, weight, item) for each item of each basket. #}
{% macro transactions(baskets) %}
SELECT rowid AS tid, weight, unnest(items) AS item FROM {{ baskets }}
{% endmacro %}

{# Apriori's subset function: the candidates that each basket holds, found by walking down their
   prefixes with the basket's items. Out: tid, weight, candidate. #}
{% macro in_transactions(transactions, candidates, k) %}
WITH candidates AS MATERIALIZED (
    SELECT candidate{% for place in range(1, k + 1) %},
        items[{{ place }}] AS item_{{ place }}{% endfor %} FROM {{ candidates }}
),
prefix_1 AS (
    SELECT tid, weight, item AS item_1 FROM {{ transactions }} WHERE item IN (SELECT item_1 FROM candidates)
){% for length in range(2, k + 1) %},
prefix_{{ length }} AS (
    SELECT *
    FROM (
        SELECT prefix.*, t.item AS item_{{ length }}
        FROM prefix_{{ length - 1 }} AS prefix
        JOIN {{ transactions }} AS t ON t.tid = prefix.tid AND t.item > prefix.item_{{ length - 1 }}
        -- Keeps the optimiser from joining the candidates first.
        OFFSET 0
    )
    {{ "SEMI " if not loop.last }}JOIN candidates USING (item_{{ range(1, length + 1) | join(", item_") }})
){% endfor %}

SELECT tid, weight, candidate FROM prefix_{{ k }}
{% endmacro %}

{# AprioriTid's: a basket holds a candidate if, in the `previous` pass's table, it holds the two
   itemsets that were joined to make it. In the second pass that table is the database itself. #}
{% macro in_previous_pass(previous, large, candidates, k) %}
WITH held AS (
    SELECT tid, weight, node, parent, last_item
    FROM {{ previous }} AS previous
    JOIN (SELECT *, items[-1] AS last_item FROM {{ large }}) AS large
        ON large.candidate = previous.{{ "item" if k == 2 else "candidate" }}
),
joined AS (
    SELECT p.tid, p.weight, p.node AS parent, q.node AS sibling
    FROM held AS p
    JOIN held AS q ON q.tid = p.tid AND q.parent = p.parent AND p.last_item < q.last_item
    OFFSET 0
)
SELECT tid, weight, candidate FROM joined JOIN {{ candidates }} AS candidates USING (parent, sibling)
{% endmacro %}

{# The support count of each candidate that occurs. #}
{% macro count(held, candidates) %}
SELECT parent, items[-1] AS item, count
FROM (SELECT candidate, CAST(sum(weight) AS BIGINT) AS count FROM {{ held }} GROUP BY candidate) AS counted
JOIN {{ candidates }} AS candidates USING (candidate)
{% endmacro %}

{# The large itemsets: the candidates that have reached the least count, and so have become nodes. #}
{% macro large(nodes, candidates) %}
{% if candidates %}
SELECT node, parent, items, candidate FROM {{ nodes }} AS nodes
JOIN {{ candidates }} AS candidates USING (parent, sibling)
{% else %}
SELECT node, parent, [item] AS items, item AS candidate FROM {{ nodes }}
{% endif %}
{% endmacro %}

{# The size of a pass's table of (tid, candidate), by which AprioriHybrid decides when to switch. #}
{% macro table_size(counted) %}
SELECT CAST(coalesce(sum(count), 0) AS BIGINT) FROM {{ counted }}
{% endmacro %}
