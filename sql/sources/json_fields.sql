{% set path = "'/' || replace(replace(name, '~', '~0'), '/', '~1')" %}
-- In: JSON objects. Out: each key, with its path and whether it ever holds a list.
WITH keys AS (
    SELECT unnest(names) AS name, generate_subscripts(names, 1) AS position
    FROM (SELECT DISTINCT json_keys(record) AS names FROM {{ records }})
),

lists AS (
    SELECT name
    FROM (SELECT record, unnest(json_keys(record)) AS name FROM {{ records }} WHERE contains(record, '['))
    WHERE json_type(record, {{ path }}) = 'ARRAY'
)

SELECT name, {{ path }} AS path, name IN (SELECT name FROM lists) AS is_list
FROM (SELECT name, min(position) AS position FROM keys GROUP BY name)
ORDER BY position, name
