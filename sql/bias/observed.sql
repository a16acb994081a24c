-- The rows under study, each with the number of times it counts.
-- In: rows, with a column `weight` if weighted. Rows with no outcome at all are left out.
SELECT {{ columns | join(", ", "key") }}, {{ "CAST(weight AS DOUBLE)" if weighted else 1 }} AS weight
FROM {{ rows }}
WHERE {{ "weight IS DISTINCT FROM 0" if weighted else "TRUE" }}
{% if outcomes %}
    AND coalesce({{ outcomes | join(", ", "key") }}) IS NOT NULL
{% endif %}
