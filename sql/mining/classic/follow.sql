-- In: the previous level's table of (basket, candidate), and the new candidates. Out: the new
-- table, as AprioriTid makes it: a basket holds a candidate if it holds the two that generated it.
WITH held AS (
    SELECT basket, weight, large.node, large.parent, large.item_{{ length - 1 }} AS last_item
    FROM {{ previous }} AS previous
    JOIN {{ large }} AS large ON large.candidate = previous.{{ "item" if length == 2 else "candidate" }}
),
generators AS (
    SELECT one.basket, one.weight, one.node AS parent, other.node AS sibling
    FROM held AS one
    JOIN held AS other ON other.basket = one.basket AND other.parent = one.parent AND one.last_item < other.last_item
    -- Keeps the optimiser from joining the candidates first.
    OFFSET 0
)
SELECT basket, weight, candidate FROM generators JOIN {{ candidates }} AS candidates USING (parent, sibling)
