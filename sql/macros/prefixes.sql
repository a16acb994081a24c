{% import "macros/cells.sql" as cells %}
-- In: some names. Out: as one list, the prefixes of the items of the columns among them.
SELECT list(column_name || '=')
FROM {{ cells.columns(source) }}
WHERE lower(column_name) IN (SELECT lower(unnest({{ columns.literals }})))
