{# A SELECT -> a CSV file, with lists as JSON arrays. Text that a spreadsheet would run as a
   formula gets an apostrophe before it; a signed number is no formula. #}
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
