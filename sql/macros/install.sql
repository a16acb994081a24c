-- corrsql's macros, for DuckDB 1.4 and later. Each one's comment says how to call it.
{% for macro in macros %}
CREATE OR REPLACE MACRO {{ schema }}{{ macro.name }}{{ macro.definition }};
COMMENT ON MACRO {{ "TABLE " if macro.is_table }}{{ schema }}{{ macro.name }} IS {{ macro.comment | literal }};

{% endfor %}
