{# The paths of the open databases, and the text of users' views, which may name files. #}
SELECT path FROM duckdb_databases() WHERE path IS NOT NULL
UNION ALL
SELECT sql FROM duckdb_views() WHERE NOT internal
