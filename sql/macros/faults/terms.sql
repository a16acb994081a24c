{% from "macros/faults/limits.sql" import amount %}
-- In: how many counts a check by basket size takes. Out: a fault, if they are too many.
SELECT concat(
    'Stratifying these rules by basket_size takes ', {{ amount("terms") }}, ' counts of their subsets, and the limit is ',
    {{ amount(limit) }}, '. Keep fewer or shorter rules, with top or max_len.'
) AS fault
FROM {{ needed }}
WHERE terms > {{ limit }}
