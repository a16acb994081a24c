-- In: some names and their relatives. Out: two of the names that are related, if any are.
SELECT * FROM {{ relatives }} WHERE relative IN (SELECT name FROM {{ names }}) ORDER BY name ASC, relative ASC LIMIT 1
