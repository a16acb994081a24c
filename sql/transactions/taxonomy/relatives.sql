-- In: related names, and some names. Out: those names with their relatives.
SELECT * FROM {{ related }} WHERE name IN (SELECT name FROM {{ names }})
