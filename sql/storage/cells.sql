{# A SELECT -> its rows as a spreadsheet's cells, with lists as JSON arrays. #}
{% from "report/plain.sql" import plain %}
SELECT
{% for name, type in columns.items() %}
{% if type.endswith("]") %}
    CAST(to_json({{ name | identifier }}) AS VARCHAR),
{% else %}
    {{ plain(name, type) }},
{% endif %}
{% endfor %}
FROM ({{ rows }})
