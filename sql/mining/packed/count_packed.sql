{% from "mining/packed/words.sql" import count_bits %}
-- In: freshly packed words. Out: the count of each parent with each item. In the first level an
-- item's node has the item's number, so the item is also the sibling of a pair's parent.
SELECT parent, item, item AS sibling, CAST(sum({{ count_bits(width, "words") }}) AS BIGINT) AS count
FROM {{ words }} AS words
GROUP BY parent, item
HAVING count >= {{ least_count }}
