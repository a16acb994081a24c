-- In: the rows that are kept, with their items' names. Out: the public columns, best first.
{% if groups %}
SELECT unnest(group_1), * EXCLUDE (group_1) FROM (
SELECT group_1,
{% else %}
SELECT
{% endif %}
{% for names, column in sides.items() %}
    {{ names }} AS {{ column }},
{% endfor %}
    {{ columns }}
FROM {{ rows }} AS result
{% if groups %}
JOIN (SELECT grp, group_1 FROM {{ groups }}) AS groups USING (grp)
ORDER BY grp ASC, {{ order | join(", ") }}
)
{% else %}
ORDER BY {{ order | join(", ") }}
{% endif %}
