-- In: the transactions and the candidates. Out: the candidates that each basket holds, as Apriori
-- finds them: by walking down the candidates' prefixes with the basket's items.
WITH held_1 AS (
    SELECT basket, weight, item AS item_1 FROM {{ lines }} WHERE item IN (SELECT item_1 FROM {{ candidates }})
){% for step in range(2, length + 1) %},
{% set prefix = "item_" ~ range(1, step + 1) | join(", item_") %}
held_{{ step }} AS (
    SELECT *
    FROM (
        SELECT held.*, lines.item AS item_{{ step }}
        FROM held_{{ step - 1 }} AS held
        JOIN {{ lines }} AS lines ON lines.basket = held.basket AND lines.item > held.item_{{ step - 1 }}
        -- Keeps the optimiser from joining the candidates first.
        OFFSET 0
    )
    {{ "SEMI " if not loop.last }}JOIN {{ candidates }} AS candidates USING ({{ prefix }})
){% endfor %}

SELECT basket, weight, candidate FROM held_{{ length }}
