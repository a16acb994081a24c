-- In: new nodes, and the words of their parents and siblings. Out: the new nodes' words, without
-- the chunks that are all zero.
WITH joined AS (
    SELECT nodes.node, nodes.parent, one.chunk,
{% for slot in range(width) %}
        one.word_{{ slot }} & other.word_{{ slot }} AS word_{{ slot }}{{ "," if not loop.last }}
{% endfor %}
    FROM {{ nodes }} AS nodes
    JOIN {{ parents }} AS one ON one.node = nodes.parent
    JOIN {{ siblings }} AS other ON other.node = nodes.sibling AND other.chunk = one.chunk
)
SELECT * FROM joined
WHERE {% for slot in range(width) %}{{ " | " if not loop.first }}word_{{ slot }}{% endfor %} <> 0
