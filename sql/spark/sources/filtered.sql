{# In Spark's own SQL, and not translated: a source's rows that pass the user's condition. #}
SELECT * FROM {{ source }} AS `{{ alias }}` WHERE (
{{ where }}
)
