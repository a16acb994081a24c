{% from "spark/mining/bitmaps/bitmap.sql" import width %}
-- In: one level's nodes, and their parents' weighted baskets. Out: the nodes' words.
{% set baskets = "(SELECT * FROM %s WHERE len(items) > 1)" % baskets %}
SELECT nodes.node, words.* EXCLUDE (parent, item)
FROM (
{% include "mining/words/pack.sql" %}

) AS words
JOIN {{ nodes }} AS nodes USING (parent, item)
