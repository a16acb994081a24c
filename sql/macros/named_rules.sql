-- In: rules or pairs, and the name of each number that a side can be. Out: the rows with those names.
WITH names AS MATERIALIZED (SELECT * FROM {{ names }})
SELECT one.name AS lhs_names, other.name AS rhs_names, rows.*
FROM {{ rows }} AS rows
JOIN names AS one ON one.member = rows.lhs
JOIN names AS other ON other.member = rows.rhs
