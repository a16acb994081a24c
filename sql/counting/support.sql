{# The support of given itemsets. A set's cover, the baskets that hold it, is the intersection of
   its items' covers; its support count is the size of that. #}
{% import "counting/words.sql" as bits %}

{# Out: the baskets that have at least `shortest` of the sets' items, cut down to those and perhaps a few
   more. The equal ones are merged, unless each keeps its `customer`. #}
{% macro restricted(baskets, sets, shortest, with_customers=false) %}
WITH wanted AS (SELECT bitstring_agg(item & 65535, 0, 65535) AS is_wanted
    FROM (SELECT unnest(items) AS item FROM {{ sets }}) AS mentions),
cut AS (
    SELECT grp, weight, {{ "customer, " if with_customers }}list_filter(items,
        lambda item: get_bit(is_wanted, item & 65535) = 1) AS items
    FROM {{ baskets }}, wanted
)
{% if with_customers %}
SELECT * FROM cut WHERE len(items) >= {{ shortest }}
{% else %}
SELECT grp, items, CAST(sum(weight) AS BIGINT) AS weight FROM cut WHERE len(items) >= {{ shortest }} GROUP BY grp, items
{% endif %}
{% endmacro %}

{# In: sets, as sorted lists of `items`. Out: their prefix tree: node, parent, item, items.
   A single item's node has the item's number. #}
{% macro prefix_tree(sets, last_item) %}
WITH prefixes AS (
    SELECT DISTINCT items[:depth] AS items
    FROM (SELECT items, unnest(range(1, len(items) + 1)) AS depth FROM (SELECT DISTINCT items FROM {{ sets }}))
),
nodes AS MATERIALIZED (
    SELECT CAST(CASE WHEN len(items) = 1 THEN items[1] ELSE {{ last_item }} + row_number() OVER () END AS INTEGER)
        AS node, items
    FROM prefixes
)
SELECT nodes.node, parents.node AS parent, nodes.items[-1] AS item, nodes.items
FROM nodes
LEFT JOIN nodes AS parents ON parents.items = nodes.items[:-2]
{% endmacro %}

{# Out: the covers of the nodes whose parents have these `covers`: node, chunk, word_0; no word is 0. #}
{% macro intersect(nodes, covers, words) %}
WITH inherited AS (
    SELECT nodes.node, nodes.item, parents.chunk, parents.word_0
    FROM {{ covers }} AS parents
    JOIN {{ nodes }} AS nodes ON nodes.parent = parents.node
)
SELECT inherited.node, inherited.chunk, inherited.word_0 & words.word_0 AS word_0
FROM inherited
JOIN {{ words }} AS words ON words.item = inherited.item AND words.chunk = inherited.chunk
WHERE inherited.word_0 & words.word_0 <> 0
{% endmacro %}

{% macro item_covers(words) %}
SELECT item AS node, chunk, word_0 FROM {{ words }}
{% endmacro %}

{# Out: node, stratum, count, without the counts of 0. #}
{% macro counts(covers, width=1) %}
SELECT node, {{ bits.stratum("chunk") }} AS stratum, CAST(sum({{ bits.count(width, "covers") }}) AS BIGINT) AS count
FROM {{ covers }} AS covers
GROUP BY node, {{ bits.stratum("chunk") }}
{% endmacro %}

{# The covers of sets (node, items) in one step, which shares no prefix. With `of_any`, the baskets
   that hold any of a set's items. #}
{% macro covers_at_once(sets, words, width=1, of_any=false) %}
SELECT node, chunk{% for slot in range(width) %},
    bit_{{ "or" if of_any else "and" }}(word_{{ slot }}) AS word_{{ slot }}{% endfor %}

FROM (SELECT node, unnest(items) AS item, len(items) AS length FROM {{ sets }}) AS mentions
JOIN {{ words }} AS words ON words.item = mentions.item
GROUP BY node, chunk
{% if not of_any %}
HAVING count(*) = max(length)
{% endif %}
{% endmacro %}
