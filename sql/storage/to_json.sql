{# A SELECT -> a file of JSON objects. JSON has no infinite number, so one is written as text. #}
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
