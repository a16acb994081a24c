{% from "search/floor.sql" import reaches %}
-- In: the items' most negative tables, with their merits. Out: for each item, the bands in which a
-- partner could make a pair that reaches the floor.
SELECT DISTINCT item, band, partners
FROM {{ rated }}
WHERE count IS NULL OR corrsql_merit IS NULL OR {{ reaches() }}
