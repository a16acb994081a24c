{# Lines that may be no purchases. #}

{% macro negative(rows, name, is_number) %}
{% set quantity = name | identifier %}
SELECT count(*) FROM {{ rows }} AS source
{% if is_number %}
WHERE {{ quantity }} < 0
{% else %}
WHERE CAST({{ quantity }} AS VARCHAR) LIKE '-_%'
{% endif %}
{% endmacro %}

{% macro is_placeholder(name) -%}
lower({{ name }}) IN ('none', 'null', 'nan', 'na', 'n/a', '#n/a', 'unknown', '(blank)', '-', '?')
{%- endmacro %}

{% macro placeholders(frequencies) %}
SELECT name, CAST(sum(lines) AS BIGINT) AS lines FROM {{ frequencies }} WHERE {{ is_placeholder("name") }}
GROUP BY name ORDER BY 2 DESC, name ASC LIMIT 3
{% endmacro %}
