{# A working table in its stored order, which a plain scan keeps unless the user said otherwise. #}
SELECT * FROM {{ table }}{{ "" if preserved else " ORDER BY rowid" }}
