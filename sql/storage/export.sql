{# A result's rows in the formats that other programs read. #}
{% from "report/rows.sql" import plain %}

{# A SELECT -> a CSV file, with lists as JSON arrays. Text that a spreadsheet would run as a
   formula gets an apostrophe before it; a signed number is no formula. #}
{% macro csv(rows, columns, path) %}
{% set formula_starts = ("=", "+", "-", "@") %}
COPY (
    SELECT
{% for name, type in columns.items() %}
{% set column = name | identifier %}
{% if type.endswith("]") %}
        to_json({{ column }})
{% elif type.startswith(("VARCHAR", "ENUM", "BLOB")) %}
        CASE
            WHEN regexp_matches({{ column }}::VARCHAR, '^\s*[{{ formula_starts | join("\\") }}]')
                AND NOT regexp_full_match({{ column }}::VARCHAR, '[+-][0-9.,]*')
            THEN '''' || {{ column }}
            ELSE {{ column }}::VARCHAR
        END
{% else %}
        {{ column }}
{% endif %}
        AS {{ (("'" if name.lstrip().startswith(formula_starts) else "") ~ name) | identifier }},
{% endfor %}
    FROM ({{ rows }})
) TO {{ path | literal }} (FORMAT csv, HEADER)
{% endmacro %}

{# A SELECT -> a Parquet file. Its writer would round the longest integers to doubles. Few programs read its
   intervals, so a sequence's time goes as days. #}
{% macro parquet(rows, columns, path) %}
COPY (
    SELECT
{% for name, type in columns.items() %}
{% if (name, type) == ("median_time", "INTERVAL") %}
        epoch(median_time) / 86400 AS
{% elif type.rstrip("[]").endswith("HUGEINT") %}
        CAST({{ name | identifier }} AS DECIMAL(38, 0){{ "[]" if type.endswith("]") else "" }}) AS
{% endif %}
        {{ name | identifier }},
{% endfor %}
    FROM ({{ rows }})
) TO {{ path | literal }} (FORMAT parquet)
{% endmacro %}

{# A SELECT -> a file of JSON objects. JSON has no infinite number, so one is written as text. #}
{% macro json(rows, columns, path, array) %}
COPY (
    SELECT
{% for name, type in columns.items() %}
{% set column = name | identifier %}
{% if type in ("DOUBLE", "FLOAT") %}
        CASE
            WHEN isfinite({{ column }}) THEN to_json({{ column }})
            WHEN isinf({{ column }}) THEN to_json(if({{ column }} > 0, 'Infinity', '-Infinity'))
        END AS {{ column }},
{% else %}
        {{ column }},
{% endif %}
{% endfor %}
    FROM ({{ rows }})
) TO {{ path | literal }} (FORMAT json, ARRAY {{ array | literal }})
{% endmacro %}

{# A SELECT -> its rows as a spreadsheet's cells, with lists as JSON arrays. #}
{% macro cells(rows, columns) %}
SELECT
{% for name, type in columns.items() %}
{% if type.endswith("]") %}
    CAST(to_json({{ name | identifier }}) AS VARCHAR),
{% else %}
    {{ plain(name, type) }},
{% endif %}
{% endfor %}
FROM ({{ rows }})
{% endmacro %}
