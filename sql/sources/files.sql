{# Makes one table of several files. #}

{% macro parquet(paths, patterns, partitions) %}
-- In: Parquet files, and for each partition column its type and each file's value.
-- Out: their rows, with columns matched by name.
SELECT *
{% if partitions %}
    EXCLUDE (corrsql_file)
{% endif %}
{% for name, (type, values) in partitions.items() %}
    -- A condition on this expression spares DuckDB the other files.
    , CAST({{ values | literal }}[list_position({{ paths | literal }}, corrsql_file)] AS {{ type }}) AS
        {{ name | identifier }}
{% endfor %}
FROM read_parquet(
    {{ patterns | literal }},
    union_by_name = {{ (paths | length > 1) | literal }},
        hive_partitioning = FALSE{{ ", filename = 'corrsql_file'" if partitions }}
)
{% endmacro %}

{% macro stacked(tables, partitions) %}
-- In: tables with the same columns, in any order. Out: all their rows, with their partitions.
{% for table in tables %}
{% set place = loop.index0 %}
SELECT *
{% for name, (type, values) in partitions.items() %}
    , CAST({{ values[place] | literal }} AS {{ type }}) AS {{ name | identifier }}
{% endfor %}
FROM {{ table }}{{ " UNION ALL BY NAME" if not loop.last }}
{% endfor %}
{% endmacro %}
