-- In: a result's numbered rows. Out: the first ones, or those with the given sides.
SELECT *
FROM {{ rows }}
WHERE TRUE
{% for side, items in sides.items() %}
    AND list_sort(CAST({{ "[%s]" % side if single else side }} AS VARCHAR[])) = list_sort({{ items | literal }})
{% endfor %}
ORDER BY corrsql_rule ASC
{% if top %}
LIMIT {{ top }}
{% endif %}
