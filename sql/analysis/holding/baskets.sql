-- In: grouped lines. Out: one row for each basket, or several if a constant varies within it.
SELECT {{ "grp" if grouped else "0 AS grp" }}, {{ (keys + constants) | join(", ") }},
{% if sized %}
    count(DISTINCT item) AS size,
{% endif %}
    {{ "CAST(max(weight) AS BIGINT)" if weighted else "1" }} AS weight
FROM {{ lines }}
GROUP BY {{ "grp, " if grouped }}{{ (keys + constants) | join(", ") }}
