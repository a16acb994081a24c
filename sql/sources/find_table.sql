-- In: a name, perhaps qualified. Out: one row if a table or view answers to it.
SELECT bool_or(table_type = 'VIEW') AS is_view
FROM system.information_schema.tables
WHERE lower(table_name) = lower({{ path[-1] | literal }})
{% if path | length == 1 %}
    AND in_search_path(table_catalog, table_schema)
{% elif path | length == 2 %}
    AND lower({{ path[0] | literal }}) IN (lower(table_catalog), lower(table_schema))
{% else %}
    AND lower(table_catalog) = lower({{ path[0] | literal }})
    AND lower(table_schema) = lower({{ path[1] | literal }})
{% endif %}
HAVING count(*) > 0
