{# A column as a number, a boolean, text or a list of text: what any program can take. #}
{% macro plain(name, type, as_text=false) -%}
{% if type.endswith("]") -%}
CAST({{ name | identifier }} AS VARCHAR[])
{%- elif as_text -%}
CAST({{ name | identifier }} AS VARCHAR)
{%- elif type.startswith(("DOUBLE", "FLOAT", "DECIMAL")) -%}
CAST({{ name | identifier }} AS DOUBLE)
{%- elif type.endswith(("INT", "INTEGER", "BOOLEAN")) -%}
{{ name | identifier }}
{%- else -%}
CAST({{ name | identifier }} AS VARCHAR)
{%- endif %}
{%- endmacro %}
