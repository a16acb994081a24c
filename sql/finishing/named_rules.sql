{% from "finishing/shown.sql" import figures, groups %}
-- In: ranked rules or pairs, and the name of each number that a side can be. Out: the result, in
-- the same order, with those names.
{% if by_place %}
SELECT {{ groups(by) }}names[ranked.lhs] AS lhs, names[ranked.rhs] AS rhs{{ figures(columns) }}
FROM {{ ranked }} AS ranked, (SELECT list(name ORDER BY member ASC) AS names FROM {{ names }}) AS dictionary
{% else %}
WITH names AS MATERIALIZED (
    SELECT * FROM {{ names }} WHERE member IN (SELECT unnest([lhs, rhs]) FROM {{ ranked }})
)
SELECT {{ groups(by) }}one.name AS lhs, other.name AS rhs{{ figures(columns) }}
FROM (SELECT rowid AS corrsql_place, * FROM {{ ranked }}) AS ranked
JOIN names AS one ON one.member = ranked.lhs
JOIN names AS other ON other.member = ranked.rhs
ORDER BY ranked.corrsql_place ASC
{% endif %}
