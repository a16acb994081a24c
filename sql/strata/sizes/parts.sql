-- In: rules. Out: each rule's items with each part of them that its 2x2 table counts, numbered.
SELECT CAST(row_number() OVER () AS INTEGER) AS node, *, list_filter(items, lambda item: NOT list_contains(held, item)) AS free
FROM (SELECT DISTINCT grp, items, unnest([lhs, rhs, items, []]) AS held FROM {{ rules }})
