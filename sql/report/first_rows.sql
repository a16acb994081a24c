{# A result -> its rows from `start` on, or those with one of `verdicts`, in plain types. #}
{% from "report/plain.sql" import plain %}
SELECT
{% for name, type in columns.items() %}
    {{ plain(name, type, name in names) }} AS {{ name | identifier }},
{% endfor %}
FROM {{ table }}
{% if verdicts %}
WHERE verdict IN {{ verdicts | literal }}
ORDER BY list_position({{ verdicts | literal }}, verdict), rowid
{% else %}
WHERE rowid >= {{ start }} AND rowid < {{ start + limit }}
ORDER BY rowid
{% endif %}
LIMIT {{ limit }}
