-- In: scored rows. Out: the same rows, with a column for each of the user's own measures.
SELECT
    *,
{% for name, expression in expressions.items() %}
    nullif(CAST((
        {{ expression }}
    ) AS DOUBLE), CAST('NaN' AS DOUBLE)) AS {{ name | identifier }}{{ "," if not loop.last }}
{% endfor %}
FROM {{ scored }}
