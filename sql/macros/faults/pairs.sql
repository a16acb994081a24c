{% from "macros/faults/limits.sql" import stopped %}
-- In: bounds on the number of the leaders' pairs. Out: a fault, if even the least is too many.
SELECT {{ stopped("total", "pairs to score", limit, "Raise min_count, list the items in lhs or rhs, rank by likelihood_ratio with a lower top") }} AS fault
FROM (
    SELECT least(
{% if work %}
        (SELECT pairs FROM {{ work }}),
{% elif bands %}
        (SELECT pairs FROM (
{% include "search/pairs/partners.sql" %}

        )),
{% endif %}
        possible
    ) AS total
    FROM {{ span }}
)
WHERE total > {{ limit }} * {{ allowance }}e0
