{# A SELECT -> each of its first rows as a JSON array, with figures to six digits, and infinite
   ones as text. #}
{% from "report/plain.sql" import plain %}
SELECT CAST(json_array(
{% for name, type in columns.items() %}
{% set column = name | identifier %}
{% if type in ("DOUBLE", "FLOAT") and name not in names %}
    CASE
        WHEN isfinite({{ column }}) THEN printf(if(abs({{ column }}) < 1e4, '%.6g', '%.2f'), {{ column }})::JSON
        WHEN isinf({{ column }}) THEN to_json(if({{ column }} > 0, 'Infinity', '-Infinity'))
    END
{%- else %}
    {{ plain(name, type, name in names) }}
{%- endif %}{{ "" if loop.last else "," }}
{% endfor %}
) AS VARCHAR)
FROM (FROM ({{ rows }}) LIMIT {{ limit }})
