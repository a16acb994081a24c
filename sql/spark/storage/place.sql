{# Where unqualified tables are made. #}
SELECT current_catalog() AS database, current_schema() AS schema, FALSE AS read_only
