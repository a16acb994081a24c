-- In: tables with the same columns, in any order. Out: all their rows.
{% for table in tables %}
SELECT * FROM {{ table }}{{ " UNION ALL BY NAME" if not loop.last }}
{% endfor %}
