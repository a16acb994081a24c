{% for macro in macros %}
DROP MACRO {{ "TABLE " if macro.is_table }}IF EXISTS {{ schema }}{{ macro.name | identifier }};
{% endfor %}
