{# A result -> its rows from `start` on, or those with one of `verdicts`, in plain types. #}
{% from "report/plain.sql" import plain %}
SELECT
{% for name, type in columns.items() %}
    {{ plain(name, type, name in names) }} AS {{ name | identifier }},
{% endfor %}
{% if verdicts %}
FROM (SELECT *, row_number() OVER () AS corrsql_position FROM ({{ rows }}))
WHERE verdict IN {{ verdicts | literal }}
ORDER BY list_position({{ verdicts | literal }}, verdict), corrsql_position
LIMIT {{ limit }}
{% else %}
FROM (FROM ({{ rows }}) LIMIT {{ limit }} OFFSET {{ start }})
{% endif %}
