-- In: JSON objects. Out: each key, with its path and whether it ever holds a list.
WITH keys AS (
    SELECT record, unnest(json_keys(record)) AS name, generate_subscripts(json_keys(record), 1) AS position
    FROM {{ records }}
),

paths AS (
    SELECT *, '/' || replace(replace(name, '~', '~0'), '/', '~1') AS path FROM keys
)

SELECT name, path, bool_or(json_type(record, path) = 'ARRAY') AS is_list
FROM paths
GROUP BY name, path
ORDER BY min(position), name
