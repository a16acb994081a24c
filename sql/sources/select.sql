-- In: the source's rows. Out: those that pass the condition, perhaps with their row numbers.
SELECT *
FROM (
    SELECT *{{ ", row_number() OVER () AS " ~ number if number }}
    FROM {{ source }}
) AS {{ alias | identifier }}
{% if where %}
WHERE (
{{ where }}
)
{% endif %}
