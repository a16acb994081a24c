-- In: pairs counted in wide buckets. Out: the same, with item numbers in their usual type.
SELECT CAST(parent AS INTEGER) AS parent, CAST(item AS INTEGER) AS item, count FROM {{ counted }}
