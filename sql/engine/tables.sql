{# The making, reading and dropping of tables. #}

{% macro create(name, select, temporary=true) %}
CREATE {{ "TEMPORARY " if temporary }}TABLE {{ name }} AS
{{ select }}
{% endmacro %}

{% macro drop(names) %}
{% for name in names %}
DROP TABLE IF EXISTS temp.main.{{ name }};
{% endfor %}
{% endmacro %}

{# A working table in its stored order, which a plain scan keeps unless the user said otherwise. #}
{% macro in_order(table, preserved=false) %}
SELECT * FROM {{ table if preserved else table.ordered or "%s ORDER BY rowid ASC" % table }}
{% endmacro %}

{# DuckDB gives each 122,880 rows to one thread, however heavy they are, but runs the parts of a
   union side by side. #}
{% macro spread(table, parts) %}
{% for part in range(parts) %}
{{ "UNION ALL " if not loop.first }}SELECT * FROM {{ table }}
    WHERE (rowid >> {{ 7 if table.rows > 2000 else 0 }}) % {{ parts }} = {{ part }}
{% endfor %}
{% endmacro %}
