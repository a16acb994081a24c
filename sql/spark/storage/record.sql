{# Lists a saved result in corrsql_runs. Spark's plain tables have no DELETE, so to take the place
   of an `earlier` one, the list is written anew. #}
{% if earlier %}
INSERT OVERWRITE TABLE {{ runs }}
SELECT * FROM (
    WITH others AS MATERIALIZED (SELECT * FROM {{ runs }} WHERE name <> {{ earlier | literal }})
    SELECT * FROM others
);
{% endif %}
INSERT INTO {{ runs }} ({{ values | map("identifier") | join(", ") }}, saved_at)
SELECT {{ values.values() | map("literal") | join(", ") }}, convert_timezone('UTC', CAST(now() AS TIMESTAMP))
