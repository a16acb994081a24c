-- In: JSON Lines, or one JSON array of records. Out: one object a record; a list is its `items`.
SELECT CASE WHEN json_type(json) = 'OBJECT' THEN json ELSE json_object('items', json) END AS record
FROM read_json_objects(
    {{ pattern | literal }},
    format = {{ layout | literal }},
    compression = 'uncompressed', hive_partitioning = FALSE
)
