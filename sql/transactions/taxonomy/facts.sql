-- In: the taxonomy's entries, and the baskets' items. Out: one row on the items that have no
-- category, and on the categories that were renamed.
SELECT count(*) AS missing, min(item, {{ shown }}) AS some_missing,
    (SELECT min(name, {{ shown }}) FROM (SELECT DISTINCT name FROM {{ entries }} WHERE name <> word)) AS some_renamed
FROM {{ sold }}
WHERE item NOT IN (SELECT item FROM {{ entries }} WHERE kind IS NOT NULL)
