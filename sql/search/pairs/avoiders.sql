{% from "search/floor.sql" import reaches %}
-- In: each item's most negative tables, with their merits. Out: the tally of the items that could
-- be in a pair that reaches the floor.
SELECT DISTINCT grp, name, lines, mentions
FROM {{ rated }}
WHERE count IS NULL OR corrsql_merit IS NULL OR {{ reaches() }}
