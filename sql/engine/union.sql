{% macro union(tables) %}
{% for table in tables %}
{{ "UNION ALL " if not loop.first }}SELECT * FROM {{ table }}
{% endfor %}
{% endmacro %}
