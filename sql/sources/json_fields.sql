{% set path = "'/' || replace(replace(name, '~', '~0'), '/', '~1')" %}
-- In: JSON objects. Out: each key, with its path and whether it ever holds a list, or one of objects.
WITH keys AS (
    SELECT unnest(names) AS name, generate_subscripts(names, 1) AS position
    FROM (SELECT DISTINCT json_keys(record) AS names FROM {{ records }})
),

lists AS (
    SELECT name, bool_or(json_type(record, {{ path }} || '/0') = 'OBJECT') AS is_nested
    FROM (SELECT record, unnest(json_keys(record)) AS name FROM {{ records }} WHERE contains(record, '['))
    WHERE json_type(record, {{ path }}) = 'ARRAY'
    GROUP BY name
)

SELECT name, {{ path }} AS path, lists.name IS NOT NULL AS is_list, is_nested
FROM (SELECT name, min(position) AS position FROM keys GROUP BY name) AS fields
LEFT JOIN lists USING (name)
ORDER BY position, name
