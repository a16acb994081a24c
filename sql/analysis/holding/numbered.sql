-- In: a result. Out: its rows, numbered in their stored order.
SELECT row_number() OVER ({{ "" if preserved else "ORDER BY rowid" }}) AS corrsql_rule, * FROM {{ table }}
