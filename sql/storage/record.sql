{# Lists a saved result in corrsql_runs, in place of the `earlier` one of its name. #}
DELETE FROM {{ runs }} WHERE name = {{ earlier | literal }};

INSERT INTO {{ runs }} BY NAME
SELECT
{% for column, value in values.items() %}
    {{ value | literal }} AS {{ column | identifier }},
{% endfor %}
    make_timestamp(epoch_us(now())) AS saved_at,
    version() AS duckdb_version
