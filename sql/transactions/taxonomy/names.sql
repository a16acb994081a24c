-- In: the taxonomy's entries. Out: all that each item is mined as.
SELECT DISTINCT item, name FROM {{ entries }} ORDER BY item ASC, name ASC
