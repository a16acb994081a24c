{# DuckDB gives each 122,880 rows to one thread, however heavy they are, but runs the parts of a
   union side by side. #}
{% for part in range(parts) %}
{{ "UNION ALL " if not loop.first }}SELECT * FROM {{ table }} WHERE (rowid >> {{ 7 if table.rows > 2000 else 0 }}) % {{ parts }} = {{ part }}
{% endfor %}
