{% from "macros/cells.sql" import columns %}
-- In: a basket that is in two strata, and the size of all baskets, if there is either.
-- Out: why the check cannot be made.
{% if torn %}
SELECT concat(
    'Cannot stratify by a column that varies within a basket: basket ''', basket, ''' has ', held[1][1], ' and ', held[1][2],
    '. Choose a column with one value a basket, or add it to `basket` if the same id is used in each.'
) AS fault
FROM {{ torn }}
{% endif %}
{% if only_size %}
{{ "UNION ALL" if torn }}
SELECT concat('Every basket has the size ', size, ', so basket_size cannot be behind any rule. Stratify by a column.') AS fault
FROM {{ only_size }}
UNION ALL
SELECT 'To a macro, basket_size is the number of a basket''s other items, but the source has a column of that name. Rename it in a view.'
FROM {{ columns(source) }}
WHERE lower(column_name) = 'basket_size'
{% endif %}
